package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"duscode/backend/connectors"
	"duscode/backend/git"
	"duscode/backend/lazyregexp"
	"duscode/backend/policy"
)

const commitsAtMost = 5_000

var errAlreadyPushed = errors.New("the remote has all of this branch already. Commit first")

type pushArguments struct {
	In
	Branch string `json:"branch,omitempty" jsonschema:"the default is the current one"`
}

// push is fixed before its card is shown, so a commit that is made meanwhile stays at home.
type push struct {
	local              git.Repository
	branch, old, fresh string
	// revisions selects the commits that the remote lacks.
	revisions string
	// tracking holds the prefixes of the refs that follow the remote.
	tracking []string
	// assumed are those of them that stand in for tips which were never fetched.
	assumed []string
}

func preparePush(ctx context.Context, u use, a pushArguments) (step connectors.Step, err error) {
	p := push{local: git.Repository(u.Root.Dir()), branch: a.Branch}
	to, err := targetOf(ctx, u, a.In)
	if err == nil && p.branch == "" {
		p.branch, err = p.local.Branch(ctx)
	}
	if err != nil {
		return step, err
	}
	for _, own := range u.Provider.Remotes(ctx, p.local) {
		if strings.EqualFold(own.Path, to.name) {
			p.tracking = append(p.tracking, "refs/remotes/"+own.Name+"/")
		}
	}
	there := remote{u.Provider.Git(), to.name}
	refs, err := there.refs(ctx)
	if err == nil {
		err = p.plan(ctx, refs)
	}
	if err != nil {
		return step, err
	}
	fields, err := p.describe(ctx)
	if err != nil {
		return step, err
	}
	if len(p.assumed) > 0 {
		fields = append(fields, policy.Text("Not listed", "The commits of "+strings.Join(p.assumed, ", ")+" as last fetched. The remote has moved on since. "+
			"If its history was rewritten, this could bring removed commits back."))
	}
	branch := p.branch + connectors.When(p.old == "", " (new)") + connectors.When(p.branch == to.DefaultBranch, " (the default branch)")
	fields = append([]policy.Field{policy.Code("Remote", there.api.Base+"/"+to.name+".git"), policy.Code("Branch", branch)}, fields...)
	return to.card("Push "+p.branch+" to "+to.name, "Push these commits?", fields...).Does(func(ctx context.Context) (string, error) {
		pack, err := p.local.Bytes(ctx, p.revisions, "pack-objects", "--stdout", "--revs", "-q")
		if err == nil {
			err = there.receive(ctx, "refs/heads/"+p.branch, p.old, p.fresh, pack)
		}
		for _, prefix := range p.tracking {
			if err == nil {
				_, _ = p.local.Text(ctx, "update-ref", "--no-deref", prefix+p.branch, p.fresh) // it only keeps git status right
			}
		}
		return fmt.Sprintf("Pushed %s, now at %.12s.", p.branch, p.fresh), err
	})
}

func (p *push) plan(ctx context.Context, refs map[string]string) (err error) {
	if p.fresh, err = p.local.Text(ctx, "show-ref", "--verify", "--hash", "refs/heads/"+p.branch); err != nil {
		return fmt.Errorf("the project has no branch %.100q with commits", p.branch)
	}
	if p.old = refs["refs/heads/"+p.branch]; p.old == p.fresh {
		return errAlreadyPushed
	}
	if p.old != "" {
		if _, err := p.local.Text(ctx, "merge-base", "--is-ancestor", p.old, p.fresh); err != nil {
			return errors.New("the remote branch has commits that this one lacks, and Dus never forces a push. Push under a new branch name, or have the user pull")
		}
	}
	if p.usesLFS(ctx) {
		return errors.New("this repository uses Git LFS, whose files this tool cannot upload. The user must push")
	}
	names := slices.Sorted(maps.Keys(refs))
	tips, err := p.lookUp(ctx, connectors.Map(names, func(name string) string { return refs[name] }))
	// Where others have pushed since the last fetch, that fetch's tip stands in. The remote refuses a pack that it cannot complete.
	var fetched []string
	for i, tip := range tips {
		if branch, isBranch := strings.CutPrefix(names[i], "refs/heads/"); tip == "" && isBranch {
			fetched = append(fetched, connectors.Map(p.tracking, func(prefix string) string { return prefix + branch })...)
		}
	}
	earlier, _ := p.lookUp(ctx, fetched)
	for i, tip := range earlier {
		if tip != "" {
			p.assumed = append(p.assumed, strings.TrimPrefix(fetched[i], "refs/remotes/"))
		}
	}
	p.revisions = p.fresh + "\n"
	for _, tip := range slices.Concat(tips, earlier) {
		p.revisions += connectors.When(tip != "", "^"+tip+"\n")
	}
	return err
}

// lookUp gives each name's object id, or "" if the project lacks it.
func (p *push) lookUp(ctx context.Context, names []string) (ids []string, err error) {
	found, err := p.local.Bytes(ctx, strings.Join(names, "\n"), "cat-file", "--batch-check=%(objectname)")
	for line := range strings.Lines(string(found)) {
		ids = append(ids, connectors.When(!strings.Contains(line, " "), strings.TrimSpace(line)))
	}
	return ids, err
}

var lfsRule = lazyregexp.New(`(?m)^[ \t]*[^#\s].*\sfilter=lfs\b`)

func (p *push) usesLFS(ctx context.Context) bool {
	names, _ := p.local.Text(ctx, "ls-tree", "-r", "--full-tree", "--name-only", "-z", p.fresh)
	for name := range strings.SplitSeq(names, "\x00") {
		if path.Base(name) == ".gitattributes" {
			if attributes, _ := p.local.Text(ctx, "cat-file", "blob", p.fresh+":"+name); lfsRule().MatchString(attributes) {
				return true
			}
		}
	}
	return false
}

func (p *push) describe(ctx context.Context) ([]policy.Field, error) {
	ids, err := p.local.Bytes(ctx, p.revisions, "rev-list", "--stdin")
	if count := strings.Count(string(ids), "\n"); err != nil || count > commitsAtMost {
		return nil, cmp.Or(err, fmt.Errorf("that is %d commits, over the limit of %d. The user must fetch first, or push", count, commitsAtMost))
	}
	commits, err := p.local.Bytes(ctx, p.revisions, "rev-list", "--stdin", "--no-commit-header", "--format=%h %w(0,0,4)%B")
	if err != nil {
		return nil, err
	}
	changed, err := p.local.Bytes(ctx, string(ids), "diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id", "--name-only", "-z")
	names := slices.Compact(slices.Sorted(strings.SplitSeq(strings.Trim(string(changed), "\x00"), "\x00")))
	return []policy.Field{
		policy.Code("Commits", cmp.Or(strings.TrimSpace(strings.ReplaceAll(string(commits), "\n\n", "\n")), "None that the remote lacks")),
		policy.Code("Files", strings.Join(names, "\n")),
	}, err
}
