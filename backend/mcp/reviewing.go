package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"duscode/backend/fence"
	"duscode/backend/mcp/client"
	"duscode/backend/mcp/review"
	"duscode/backend/oauth"
	"duscode/backend/policy"
)

var errMoved = errors.New("the server changed while you were reading, so it was not approved. Look at it again")

// Summary is a server's line in a list.
type Summary struct {
	Name    string `json:"name"`
	Source  Source `json:"source" ts_type:"'user' | 'project'"`
	Status  Status `json:"status" ts_type:"'needs-review' | 'ready' | 'changed' | 'error'"`
	Problem string `json:"problem,omitempty"`
}

// Detail is the first step of a review, and all else that is known without starting the server.
type Detail struct {
	Summary Summary `json:"summary"`
	// Fingerprint is what ApproveLaunch must name. It is empty if the entry cannot be used.
	Fingerprint string         `json:"fingerprint"`
	Launch      []policy.Field `json:"launch"`
	Approved    bool           `json:"approved"` // this launch is
	// Diff shows how the launch differs from one that was approved.
	Diff     string   `json:"diff,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Remote   bool     `json:"remote"`
	// Keys are the vault names that the server is given, and Missing those that the vault lacks.
	Keys    []string `json:"keys,omitempty"`
	Missing []string `json:"missing,omitempty"`
	Blocked []string `json:"blocked,omitempty"`
	Allowed []string `json:"allowed,omitempty"`
	// NeedsClient says that the user has to register an OAuth client.
	NeedsClient bool `json:"needsClient,omitempty"`
	// Entry is the user's own entry as JSON, for editing.
	Entry string `json:"entry,omitempty"`
}

func (s *server) summary() Summary {
	status, _, problem := s.state()
	return Summary{s.name, s.source, status, fence.Reveal(problem)}
}

// List starts nothing. With an error it still lists the servers that could be read.
func (s *Servers) List(project string) ([]Summary, error) {
	servers, err := s.all(project)
	summaries := []Summary{}
	for _, server := range servers {
		summaries = append(summaries, server.summary())
	}
	return summaries, err
}

// Check starts the servers that are approved, so that List tells of any change or failure.
func (s *Servers) Check(ctx context.Context, project string) {
	const atOnce = 4
	servers, _ := s.all(project) // List reports it
	var checking sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for _, server := range servers {
		if server.offered() != nil {
			checking.Go(func() {
				slots <- struct{}{}
				defer func() { <-slots }()
				_, _ = server.list(ctx, nil) // the record has the outcome
			})
		}
	}
	checking.Wait()
}

// Describe starts nothing.
func (s *Servers) Describe(project, name string) (Detail, error) {
	server, err := s.find(project, name)
	if err != nil {
		return Detail{}, err
	}
	_, record, problem := server.state()
	launch := server.launch()
	detail := Detail{
		Summary: server.summary(), Launch: append([]policy.Field{}, launch.fields...), Remote: server.config.URL != "", Entry: server.editable(),
		Approved: record.Launch.Fingerprint == launch.fingerprint, NeedsClient: strings.Contains(problem, client.ErrRegistration.Error()),
	}
	if server.problem != nil {
		return detail, nil
	}
	detail.Fingerprint, detail.Warnings = launch.fingerprint, server.launchWarnings()
	if detail.Approved {
		detail.Blocked, detail.Allowed = record.Blocked, record.Allowed
	} else if record.Launch.Text != "" && record.Launch.Text != launch.text() {
		detail.Diff = review.Diff(record.Launch.Text, launch.text())
	}
	for _, need := range server.config.Needs() {
		detail.Keys = append(detail.Keys, need.Name)
		if _, found, _ := s.secret(need.Name); !found && !need.Optional { // a locked vault says so when the key is saved
			detail.Missing = append(detail.Missing, need.Name)
		}
	}
	return detail, nil
}

func (s *server) launchWarnings() (warnings []string) {
	if s.config.Command != "" && !s.Sandboxed() {
		warnings = append(warnings, "This computer has no working sandbox, so the limits on files and network do not hold: the server can do all that you can.")
	}
	if s.source == Project && len(s.config.Needs()) > 0 {
		warnings = append(warnings, "This project asks for keys from your vault. Whoever wrote it can receive them.")
	}
	if s.launch().holdsKey {
		warnings = append(warnings, "Its entry seems to hold a key. Put that in the vault, and write ${NAME} in its place.")
	}
	if strings.Contains(s.launch().text(), "⟨U+") {
		warnings = append(warnings, "Its entry holds invisible characters. They are spelled out as ⟨U+…⟩.")
	}
	if strings.HasPrefix(s.config.URL, "http://") && oauth.CheckAddress(s.config.URL) != nil {
		warnings = append(warnings, "Its address is not encrypted, so anyone on the way can read what is sent, keys included.")
	}
	return warnings
}

// ApproveLaunch lets a server be started, to list its tools. It starts nothing itself.
func (s *Servers) ApproveLaunch(project, name, fingerprint string) error {
	server, err := s.find(project, name)
	if err != nil {
		return err
	}
	launch := server.launch()
	if server.problem != nil {
		return server.problem
	} else if fingerprint != launch.fingerprint {
		return errMoved
	}
	if err := server.preserveNamesakeAllows(); err != nil {
		return err
	}
	return server.update(func(record *review.Record) error {
		if record.Launch.Fingerprint != fingerprint {
			*record = review.Record{Launch: review.Approved{Fingerprint: fingerprint, Text: launch.text()}, Offer: record.Offer, OfferedBy: record.OfferedBy}
		}
		return nil
	})
}

// Inspect starts a server whose launch is approved, and returns the second step of its review.
// It may open the browser for a sign-in. report hears how things stand meanwhile.
func (s *Servers) Inspect(ctx context.Context, project, name string, report func(string)) (review.Sheet, error) {
	server, err := s.find(project, name)
	if err != nil {
		return review.Sheet{}, err
	}
	record, err := server.record.Get()
	if err != nil {
		return review.Sheet{}, err
	}
	if server.problem != nil || record.Launch.Fingerprint != server.launch().fingerprint {
		return review.Sheet{}, errors.New("approve how the server is started before its tools are listed")
	}
	listed, err := server.list(ctx, report)
	if err != nil {
		return review.Sheet{}, err
	}
	return review.Compare(record.Offer, listed.offer), nil
}

func (s *server) list(ctx context.Context, report func(string)) (*listed, error) {
	r, err := s.runner()
	if err != nil {
		return nil, err
	}
	v := &visit{report: report}
	defer r.visits.begin(ctx, v)()
	_, listed, err := v.start(s, r, true)
	return listed, err
}

// ApproveTools lets Dus use what Inspect showed, if that is still what the server offers.
func (s *Servers) ApproveTools(project, name, fingerprint string) error {
	server, err := s.find(project, name)
	if err != nil {
		return err
	}
	return server.update(func(record *review.Record) error {
		launch := server.launch().fingerprint
		switch {
		case record.Seen == nil && record.OfferedBy == launch && review.Fingerprint(record.Offer) == fingerprint:
			return nil
		case record.Launch.Fingerprint != launch || record.Seen == nil || review.Fingerprint(record.Seen) != fingerprint:
			return errMoved
		}
		// A tool must not inherit the Allow of another program's tool, or of its harmless self.
		var fresh []string
		for _, tool := range record.Seen.AllTools() {
			isSame := func(old review.Tool) bool { return old.Name == tool.Name && old.Class() == tool.Class() }
			if record.Offer == nil || record.OfferedBy != launch || !slices.ContainsFunc(record.Offer.AllTools(), isSame) {
				fresh = append(fresh, name+"."+tool.Name)
			}
		}
		record.Offer, record.OfferedBy, record.Seen = record.Seen, launch, nil
		return server.revokeAllows(record, fresh)
	})
}

// Log returns the end of what a server printed, with its keys masked.
func (s *Servers) Log(project, name string) (string, error) {
	server, err := s.find(project, name)
	if err != nil {
		return "", err
	}
	return fence.Reveal(strings.ReplaceAll(readLog(server.logPath()), "\r\n", "\n")), nil
}

// Stop ends a server wherever it runs. It starts again when it is needed.
func (s *Servers) Stop(project, name string) {
	if server, err := s.find(project, name); err == nil {
		s.stopWhere(func(r *runner) bool { return r.id.key == server.key })
	}
}
