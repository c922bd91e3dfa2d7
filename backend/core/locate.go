package core

import (
	"context"
	"errors"
	"fmt"
	"os"

	"duscode/backend/config"
	"duscode/backend/git"
	"duscode/backend/session"
)

// resolve is projectDir, and also gives a directory that was renamed the sessions and checkpoints of its former path.
func (p *Projects) resolve(path string) (string, error) {
	directory, err := projectDir(path)
	if err != nil {
		return "", err
	}
	if former := p.core.checkpoints.FindFormerPath(directory); former != "" {
		return directory, p.move(former, directory)
	}
	return directory, nil
}

// Locate says where a project is now whose directory is gone, and gives it its sessions, checkpoints and choices.
func (p *Projects) Locate(former, path string) (Project, error) {
	directory, err := projectDir(path)
	if err != nil {
		return Project{}, err
	}
	if _, err := os.Stat(former); err == nil {
		return Project{}, fmt.Errorf("%s still exists, so it has not moved", former)
	}
	if err := p.move(former, directory); err != nil {
		return Project{}, err
	}
	return p.Open(directory, false)
}

// FindSessionProject lets a session follow its project, if that was renamed to path. isConfirmed says that the user named path as its project.
func (c *Core) FindSessionProject(sessionID, path string, isConfirmed bool) error {
	store, err := c.store()
	if err != nil {
		return err
	}
	info, err := store.Info(sessionID)
	if _, statErr := os.Stat(info.Project); err != nil || statErr == nil {
		return nil //nolint:nilerr // Resuming reports an unknown session.
	}
	directory, err := c.Projects.resolve(path)
	if err != nil {
		return err
	}
	if info, _ = store.Info(sessionID); info.Project == directory {
		return nil
	}
	if !isConfirmed {
		return fmt.Errorf("that session's project, %s, is gone. If it has moved, name its new folder with --project", info.Project)
	}
	return c.Projects.move(info.Project, directory)
}

func (p *Projects) move(from, to string) error {
	c := p.core
	store, err := c.store()
	if err != nil {
		return err
	}
	infos, err := store.List(from)
	if err != nil {
		return err
	}
	if _, err := c.openCheckpoints(from, ""); err != nil { // Format 1 is found by the project's path.
		return err
	}
	var worktrees []string
	for _, info := range infos {
		err := c.Agent.withSessionLock(info.ID, func(o *openSession) error {
			if worktree := o.log.State().Worktree; worktree != "" {
				worktrees = append(worktrees, worktree)
				return nil
			}
			return o.log.Append(session.Event{Type: session.Note, Text: fmt.Sprintf("The project has moved from %q to %q.", from, to)})
		})
		if err != nil {
			return fmt.Errorf("%s has moved to %s, and its sessions cannot follow: %w", from, to, err)
		}
		c.Agent.unload(info.ID)
	}
	for _, worktree := range worktrees {
		_ = git.Repository(to).RepairWorktree(context.Background(), worktree) // It may have been discarded.
	}
	if err := store.MoveProject(from, to); err != nil {
		return err
	}
	settingsErr := c.changeSettings(func(settings *config.Settings) {
		former, wasUntrusted := settings.Projects[from], isUntrusted(*settings, from)
		delete(settings.Projects, from)
		settings.ChangeProject(to, func(project *config.Project) {
			project.Opened, project.Untrusted = max(project.Opened, former.Opened), project.Untrusted || wasUntrusted
			project.Grants = append(project.Grants, former.Grants...)
		})
	})
	return errors.Join(settingsErr, c.checkpoints.Project(from).MoveTo(c.checkpoints.Project(to)))
}
