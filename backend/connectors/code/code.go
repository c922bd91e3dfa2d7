// Package code holds the tools and cards that code hosts share: pushing, pull requests and CI.
package code

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"duscode/backend/connectors"
	"duscode/backend/connectors/rest"
	"duscode/backend/git"
	"duscode/backend/policy"
)

// Host is one account at a code host. A repository is named owner/name.
type Host interface {
	// Project, Remotes and Git come from an embedded Site.
	Project(ctx context.Context, at connectors.Place, name string) (string, error)
	Remotes(ctx context.Context, local git.Repository) []git.Remote
	Git() *rest.Client

	Repository(ctx context.Context, repo string) (Repository, error)
	// Pulls takes the state open, closed or all.
	Pulls(ctx context.Context, repo, state, page string) (pulls []Pull, next string, err error)
	Pull(ctx context.Context, repo string, number int) (Pull, error)
	// PullComments includes reviews, and comments on lines.
	PullComments(ctx context.Context, repo string, number int) ([]connectors.Comment, error)
	Diff(ctx context.Context, repo string, number int) (string, error)

	CreatePull(ctx context.Context, repo string, pull Pull) (Pull, error)
	CommentOnPull(ctx context.Context, repo string, number int, body string) error
	// Merge fails unless the branch is still at pull.Commit.
	Merge(ctx context.Context, repo string, pull Pull, squash bool) error
}

// Repository is what a card needs to know of one.
type Repository struct{ DefaultBranch, Audience string }

// Audience words a repository's visibility: public, internal or private.
func Audience(visibility string) string {
	if words, known := map[string]string{"internal": "Internal: everyone who can sign in to this server or enterprise", "private": "Private: only those with access to it"}[visibility]; known {
		return words
	}
	return "PUBLIC: anyone can read it"
}

// PageSize is how many pull requests or runs a list gives at once.
const PageSize = 30

// Pull is a pull or merge request.
type Pull struct {
	Number                                               int
	Title, Body, State, Author, Head, Base, Commit, Link string
	Draft                                                bool
	Updated                                              time.Time
}

func (p Pull) String() string {
	return connectors.Line(fmt.Sprint("#", p.Number, " ", p.Title), p.State, connectors.When(p.Draft, "draft"), p.Head+" → "+p.Base, p.Author, connectors.Moment(p.Updated))
}

// FileDiff is one file's part of a pull request.
type FileDiff struct{ Old, New, Hunks string }

// JoinDiffs makes one unified diff of what rest.Client.All read.
func JoinDiffs(diffs []FileDiff) string {
	var all strings.Builder
	for _, diff := range diffs {
		fmt.Fprintf(&all, "--- a/%s\n+++ b/%s\n%s\n", diff.Old, diff.New, cmp.Or(strings.TrimSuffix(diff.Hunks, "\n"), "(not shown: binary, too large or only renamed)"))
	}
	return all.String() + connectors.When(len(diffs) >= rest.ListAtMost, "Any further files are left out.")
}

// Site is the part of a Host that is the same everywhere. GitUser is the name that goes with the token.
type Site struct {
	Account *connectors.Account
	GitUser string
}

// These follow an app's id in the names of two tools.
const pushSuffix, createPullSuffix = ".push", ".pr_create"

var repoName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)

// Project checks a repository's name, or takes it from the project's first remote on this host.
func (s Site) Project(ctx context.Context, at connectors.Place, name string) (string, error) {
	site, _ := url.Parse(s.Account.Value("url")) // the form has checked it
	if name == "" {
		if remotes := s.Remotes(ctx, git.Repository(at.Root.Dir())); len(remotes) > 0 {
			name = remotes[0].Path
		}
	}
	if name = strings.Trim(name, "/"); name == "" {
		return "", fmt.Errorf("the project has no git remote on %s. Give repo, as owner/name", site.Hostname())
	} else if !repoName.MatchString(name) {
		return "", fmt.Errorf("%.100q is not a repository's name, such as owner/name", name)
	}
	return name, nil
}

// Remotes lists those on this host, each with the repository's name as its Path.
func (s Site) Remotes(ctx context.Context, local git.Repository) (remotes []git.Remote) {
	site, _ := url.Parse(s.Account.Value("url"))
	for _, remote := range local.Remotes(ctx) {
		if strings.TrimPrefix(remote.Host, "ssh.") == strings.ToLower(site.Hostname()) {
			remote.Path = strings.Trim(strings.TrimPrefix("/"+remote.Path, site.Path+"/"), "/")
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

// Git returns a client for git's own protocol.
func (s Site) Git() *rest.Client { return s.Account.Basic(s.Account.Value("url"), s.GitUser) }

// In names a repository.
type In struct {
	connectors.On
	Repo string `json:"repo,omitempty" jsonschema:"owner/name; the default is the project's remote"`
}

func repoOf[P Host](ctx context.Context, u connectors.Use[P], in In) (string, error) {
	return u.Provider.Project(ctx, u.Place, strings.TrimSpace(in.Repo))
}

// reading is a read of one repository.
func reading[P Host](u connectors.Use[P], in In, summary string, read func(ctx context.Context, repo string) (string, error)) (connectors.Step, error) {
	return connectors.ReadsLong(summary, func(ctx context.Context) (string, error) {
		repo, err := repoOf(ctx, u, in)
		if err != nil {
			return "", err
		}
		return read(ctx, repo)
	})
}

// target is a repository that is about to be written to.
type target struct {
	Repository
	name string
}

func targetOf[P Host](ctx context.Context, u connectors.Use[P], in In) (t target, err error) {
	if t.name, err = repoOf(ctx, u, in); err == nil {
		t.Repository, err = u.Provider.Repository(ctx, t.name)
	}
	return t, err
}

func (t target) card(summary, title string, fields ...policy.Field) connectors.Step {
	return connectors.Step{Summary: summary, Title: title, Fields: append([]policy.Field{policy.Code("Repository", t.name), policy.Text("Who can see it", t.Audience)}, fields...)}
}

// Tools returns APP.push and the tools for pull requests.
func Tools(app string) []connectors.Tool {
	return []connectors.Tool{
		connectors.NewTool(app+".pr_list", connectors.Read, "List pull requests, the latest first.", prepareList),
		connectors.NewTool(app+".pr_read", connectors.Read, "Read a pull request with its reviews and comments.", prepareRead).Fetching(),
		connectors.NewTool(app+".pr_diff", connectors.Read, "Read a pull request's diff.", prepareDiff),
		connectors.NewTool(app+pushSuffix, connectors.Confirm, "Push a branch's commits. Use this, since git push has no credentials.", preparePush),
		connectors.NewTool(app+createPullSuffix, connectors.Confirm, "Open a pull request for a pushed branch. The body follows the repository's template, if it has one.", prepareCreate),
		connectors.NewTool(app+".pr_comment", connectors.Confirm, "Comment on a pull request.", prepareComment),
		connectors.NewTool(app+".pr_merge", connectors.Confirm, "Merge a pull request.", prepareMerge),
	}
}
