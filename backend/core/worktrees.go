package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"duscode/backend/agent"
	"duscode/backend/checkpoint"
	"duscode/backend/checkpoint/changeset"
	"duscode/backend/connectors/code"
	"duscode/backend/files"
	"duscode/backend/git"
	"duscode/backend/model"
	"duscode/backend/session"
)

// Worktrees is the service that ends a worktree session: by a merge, a pull request or by discarding it.
type Worktrees struct{ core *Core }

func formatWorktreeBranch(sessionID string) string { return "dus/" + sessionID[:6] }

func (o *openSession) getWorktree() (changeset.Worktree, error) {
	worktree := changeset.Worktree{Directory: o.log.State().Worktree, Project: o.log.Project()}
	if worktree.Directory == "" {
		return worktree, errors.New("this session has no worktree")
	}
	return worktree, nil
}

func (o *openSession) getWorktreeStatus(ctx context.Context) (changeset.Worktree, changeset.WorktreeStatus, error) {
	worktree, err := o.getWorktree()
	if err != nil {
		return worktree, changeset.WorktreeStatus{}, err
	}
	project, err := files.Open(worktree.Project, files.Options{Hidden: o.core.hidden})
	if err != nil {
		return worktree, changeset.WorktreeStatus{}, err
	}
	defer project.Close()
	status, err := worktree.GetStatus(ctx, func(name string) bool {
		path, err := project.Resolve(name)
		return err != nil || project.IsProtected(path)
	})
	return worktree, status, err
}

// GetStatus says what Merge would do.
func (w *Worktrees) GetStatus(id string) (changeset.WorktreeStatus, error) {
	open, err := w.core.Agent.session(id)
	if err != nil {
		return changeset.WorktreeStatus{}, err
	}
	_, status, err := open.getWorktreeStatus(context.Background())
	return status, err
}

// Merge merges a worktree's commits into the user's checkout, if GetStatus still gives shown. The history can take that back.
func (w *Worktrees) Merge(id string, shown changeset.WorktreeStatus) error {
	if !w.core.sandbox().Available {
		return errors.New("with no sandbox, a merge would run the repository's filters unconfined. Merge the branch with your own git tool")
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	return w.core.Agent.withSessionLock(id, func(o *openSession) error {
		return o.runUnlocked(func() error {
			worktree, status, err := o.getWorktreeStatus(ctx)
			if err != nil {
				return err
			}
			if status.Head != shown.Head || status.Target != shown.Target || status.ProtectedDiff != shown.ProtectedDiff {
				return errors.New("a branch has changed meanwhile, so nothing was merged. Look at it again")
			}
			recorder, err := w.core.checkpoints.Project(worktree.Project).NewRecorder("")
			if err != nil {
				return err
			}
			defer recorder.Close()
			branches := fmt.Sprint(status.Branch, " into ", status.Target)
			recorder.Begin(checkpoint.Header{ID: checkpoint.NewRecordID(), Kind: checkpoint.Merge, Summary: "Merge of " + branches}, checkpoint.Listener{})
			box := w.core.newSandbox(worktree.Project, "", recorder)
			defer box.Close()
			if err := worktree.Merge(ctx, box, status); err != nil {
				return err
			}
			return o.log.Append(session.Event{Type: session.Notice, Text: "You merged " + branches + "."})
		})
	})
}

// Discard removes a session's worktree and branch. The history can take that back.
func (w *Worktrees) Discard(id string) error {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	return w.core.Agent.withSessionLock(id, func(o *openSession) error {
		worktree, err := o.getWorktree()
		if err != nil {
			return err
		}
		running := o.place
		o.place = nil
		return o.runUnlocked(func() error {
			if running != nil { // Its services would go on writing there.
				running.close()
			}
			branch := formatWorktreeBranch(id)
			header := checkpoint.Header{ID: checkpoint.NewRecordID(), Kind: checkpoint.Discard, Summary: "Discard of the worktree " + branch}
			if err := worktree.Discard(ctx, w.core.checkpoints.Project(worktree.Project), branch, header); err != nil {
				return err
			}
			return o.log.Append(session.Event{Type: session.Notice, Text: "You discarded the worktree. The history can bring it back for 30 days."})
		})
	})
}

// GetPullRequestTemplate returns the text that the repository wants a pull request's description to follow, or "".
func (w *Worktrees) GetPullRequestTemplate(id string) (string, error) {
	open, err := w.core.Agent.session(id)
	if err != nil {
		return "", err
	}
	root, err := files.Open(open.log.Folder(), files.Options{Hidden: w.core.hidden})
	if err != nil {
		return "", err
	}
	defer root.Close()
	return code.ReadTemplate(root), nil
}

// OpenPullRequest starts a turn that pushes the session's branch and opens a pull request, each behind its card.
func (w *Worktrees) OpenPullRequest(id, title, body string) error {
	open, err := w.core.Agent.session(id)
	if err != nil {
		return err
	}
	if strings.TrimSpace(title) == "" {
		return errors.New("give the pull request a title")
	}
	if _, err := os.Stat(open.log.Folder()); err != nil {
		return errors.New("this session's worktree has been discarded")
	}
	remotes := git.Repository(open.log.Folder()).Remotes(context.Background())
	var calls []model.ToolCall
	prepare := func(turn *turn) error {
		calls, err = code.ListPullRequestCalls(turn.apps.offers(), remotes, title, body)
		return err
	}
	return open.begin(0, prepare, func(a *agent.Agent, ctx context.Context) error {
		return a.RunCalls(ctx, calls, code.CanFollowPush)
	})
}
