package workspace

import (
	"context"
	"fmt"
	"path/filepath"

	"duscode/backend/files"
	"duscode/backend/policy"
	"duscode/backend/sandbox"
)

// offerSetAside asks whether to keep a protected file that the command made,
// and says what became of it.
func (r *shellRun) offerSetAside(ctx context.Context, file sandbox.SetAsideFile) string {
	name, err := filepath.Rel(r.config.Root.Dir(), file.Path)
	if err != nil {
		name = file.Path
	}
	content := policy.Code("Content", string(file.Content))
	switch {
	case file.Link != "":
		content = policy.Code("Link to", file.Link)
	case file.Truncated || files.IsBinary(file.Content):
		return fmt.Sprintf("[%s is protected, and too large or binary to review. It was moved to %s.]", name, file.Kept)
	}
	intent := policy.To(policy.EditProtected, name, "Keep "+name).WithCard(
		"Keep "+name+", which appeared while a command ran?", policy.Code("Path", name), content, policy.Code("Command", r.command.Script))
	if ctx.Err() != nil || r.call.Permit(ctx, intent) != nil {
		if ctx.Err() != nil { // Stop is no answer
			r.config.Box.Postpone([]sandbox.SetAsideFile{file})
		}
		return fmt.Sprintf("[%s is protected. The user did not approve it, so it was taken out of the project. %s]", name, kept(file))
	}
	if err := r.config.Root.RecordWrite([]string{file.Path}, file.Restore); err != nil {
		return fmt.Sprintf("[The user approved %s, but it could not be put back: %v]", name, err)
	}
	return fmt.Sprintf("[The user approved the protected file %s.]", name)
}

func kept(file sandbox.SetAsideFile) string {
	if file.Kept == "" {
		return "There is no copy."
	}
	return "A copy is at " + file.Kept + "."
}

// mayRunAgain offers a second run to a command that failed on a protected file.
func (r *shellRun) mayRunAgain(ctx context.Context, outcome sandbox.Outcome) bool {
	if outcome.Blocked != sandbox.BlockedByProtection || outcome.ExitCode == 0 || outcome.Stopped || r.command.ReadOnly {
		return false
	}
	act := policy.Act{
		Effect: policy.EditProtected, Target: r.command.Script,
		Reason: "It failed on a file that can make code run later, such as .git/config. All of it would run again, able to change any such file.",
	}
	intent := policy.Intent{Summary: "Run again with protected files writable", Acts: []policy.Act{act}}
	return r.call.Permit(ctx, intent.WithCard("Run this command again, with protected files writable?", policy.Code("Command", r.command.Script))) == nil
}
