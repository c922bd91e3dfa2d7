package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"duscode/backend/connectors"
	"duscode/backend/files"
	"duscode/backend/git"
	"duscode/backend/policy"
)

// bodyAtMost is GitHub's limit, in characters.
const bodyAtMost = 65_536

type use = connectors.Use[Host]

// One names a pull request.
type One struct {
	In
	Number int `json:"number"`
}

type listArguments struct {
	In
	State string `json:"state,omitempty" jsonschema:"open (default), closed or all"`
	Page  string `json:"page,omitempty"`
}

func prepareList(_ context.Context, u use, a listArguments) (connectors.Step, error) {
	if !slices.Contains([]string{"", "open", "closed", "all"}, a.State) {
		return connectors.Step{}, errors.New("state is open, closed or all")
	}
	return reading(u, a.In, "List pull requests", func(ctx context.Context, repo string) (string, error) {
		pulls, next, err := u.Provider.Pulls(ctx, repo, cmp.Or(a.State, "open"), a.Page)
		return connectors.Listing(pulls, next, "There are no such pull requests."), err
	})
}

func prepareRead(_ context.Context, u use, a One) (connectors.Step, error) {
	return reading(u, a.In, fmt.Sprint("Read pull request #", a.Number), func(ctx context.Context, repo string) (string, error) {
		pull, err := u.Provider.Pull(ctx, repo, a.Number)
		if err != nil {
			return "", err
		}
		comments, err := u.Provider.PullComments(ctx, repo, a.Number)
		return connectors.Discussion(pull.String()+"\n"+pull.Link, pull.Body, comments), err
	})
}

func prepareDiff(_ context.Context, u use, a One) (connectors.Step, error) {
	return reading(u, a.In, fmt.Sprint("Read the diff of #", a.Number), func(ctx context.Context, repo string) (string, error) {
		return u.Provider.Diff(ctx, repo, a.Number)
	})
}

func checkText(required, body string) error {
	switch {
	case strings.TrimSpace(required) == "":
		return errors.New("the text is empty")
	case len([]rune(body)) > bodyAtMost:
		return fmt.Errorf("the text is over the limit of %d characters", bodyAtMost)
	}
	return nil
}

type createArguments struct {
	In
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
	Head  string `json:"head,omitempty" jsonschema:"the default is the current branch"`
	Base  string `json:"base,omitempty" jsonschema:"the default is the repository's default branch"`
	Draft bool   `json:"draft,omitempty"`
}

func prepareCreate(ctx context.Context, u use, a createArguments) (step connectors.Step, err error) {
	to, err := targetOf(ctx, u, a.In)
	pull := Pull{Title: connectors.Line(a.Title), Head: a.Head, Base: cmp.Or(a.Base, to.DefaultBranch), Draft: a.Draft}
	if err == nil && pull.Head == "" {
		pull.Head, err = git.Repository(u.Root.Dir()).Branch(ctx)
	}
	if err == nil {
		pull.Body, err = fromTemplate(ReadTemplate(u.Root), a.Body)
	}
	if err = cmp.Or(err, checkText(pull.Title, pull.Body)); err != nil || pull.Head == pull.Base {
		return step, cmp.Or(err, fmt.Errorf("%s cannot be merged into itself. Commit to a new branch, and push that", pull.Base))
	}
	return to.card("Open the pull request “"+pull.Title+"”", "Open this "+connectors.When(a.Draft, "draft ")+"pull request?",
		policy.Code("Branches", pull.Head+" → "+pull.Base), policy.Text("Title", pull.Title), policy.Text("Description", pull.Body),
	).Does(func(ctx context.Context) (string, error) {
		opened, err := u.Provider.CreatePull(ctx, to.name, pull)
		return fmt.Sprint("Opened #", opened.Number, ": ", opened.Link), err
	})
}

// ReadTemplate returns the repository's template for pull requests, or "".
func ReadTemplate(root *files.Root) string {
	for _, folder := range []string{".github/", ".gitea/", ".forgejo/", "", "docs/", ".gitlab/merge_request_templates/"} {
		for _, name := range []string{"pull_request_template.md", "PULL_REQUEST_TEMPLATE.md", "Default.md", "default.md"} {
			if strings.HasPrefix(folder, ".gitlab") != strings.EqualFold(name, "default.md") {
				continue
			}
			if text := root.Text(folder + name); text != "" {
				return text
			}
		}
	}
	return ""
}

var (
	heading     = regexp.MustCompile(`(?m)^#{1,6} +(.*\S)`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// fromTemplate wants a template's headings in the body. One with none, such as a checklist, is added below.
func fromTemplate(template, body string) (string, error) {
	shown := strings.TrimSpace(htmlComment.ReplaceAllString(template, ""))
	headings := heading.FindAllStringSubmatch(shown, -1)
	if len(headings) > 0 && !slices.ContainsFunc(headings, func(h []string) bool { return strings.Contains(body, h[0]) }) {
		return "", fmt.Errorf("this repository has a template for pull requests. Fill it in as the body, keeping its headings:\n\n%s", template)
	}
	first, _, _ := strings.Cut(shown, "\n")
	if len(headings) == 0 && !strings.Contains(body, strings.TrimLeft(first, "-*[] ")) {
		body = strings.TrimSpace(body + "\n\n" + shown)
	}
	return body, nil
}

func (o One) load(ctx context.Context, u use) (to target, pull Pull, err error) {
	if to, err = targetOf(ctx, u, o.In); err == nil {
		pull, err = u.Provider.Pull(ctx, to.name, o.Number)
	}
	return to, pull, err
}

type commentArguments struct {
	One
	Body string `json:"body"`
}

func prepareComment(ctx context.Context, u use, a commentArguments) (connectors.Step, error) {
	to, pull, err := a.load(ctx, u)
	if err = cmp.Or(checkText(a.Body, a.Body), err); err != nil {
		return connectors.Step{}, err
	}
	return to.card(fmt.Sprint("Comment on #", a.Number), "Post this comment?", policy.Text("Pull request", pull.String()), policy.Text("Comment", a.Body)).
		Does(func(ctx context.Context) (string, error) {
			return "Commented on " + pull.Link, u.Provider.CommentOnPull(ctx, to.name, a.Number, a.Body)
		})
}

type mergeArguments struct {
	One
	Squash bool `json:"squash,omitempty"`
}

func prepareMerge(ctx context.Context, u use, a mergeArguments) (connectors.Step, error) {
	to, pull, err := a.load(ctx, u)
	if err != nil || pull.State != "open" {
		return connectors.Step{}, cmp.Or(err, fmt.Errorf("that pull request is %s", pull.State))
	}
	return to.card(fmt.Sprint("Merge #", a.Number), connectors.When(a.Squash, "Squash and merge")+connectors.When(!a.Squash, "Merge")+" this into "+pull.Base+"?",
		policy.Text("Pull request", pull.String()), policy.Code("At commit", pull.Commit),
	).Does(func(ctx context.Context) (string, error) {
		return "Merged " + pull.Link, u.Provider.Merge(ctx, to.name, pull, a.Squash)
	})
}
