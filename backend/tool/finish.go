package tool

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"duscode/backend/fence"
	"duscode/backend/session"
)

const (
	summaryLimit = 200
	diffLimit    = 1 << 20

	// UnknownOutcome is what the model is told of an outward action that was cut short.
	UnknownOutcome = "Whether it took effect is unknown. Do not repeat it unless the user asks."
)

// finish is the one exit: it makes the outcome safe for the model and logs it.
func (c *Call) finish(ctx context.Context, result Result, problem error) error {
	status, result := c.conclude(ctx, result, problem)
	paths := ListPossiblePaths(c.arguments)
	if status != session.Refused && result.Source == "" {
		result.Source = c.FindSavedSource(paths)
	}
	c.gate.Masker().ReportFiles(paths...)
	masker := c.gate.Masker()
	event := session.Event{
		Type: session.Result, CallID: c.id, Tool: masker.Mask(c.tool.Name), Status: status,
		Images: result.Images, Memo: result.Memo, Source: masker.Mask(result.Source),
	}
	event.Undo = maskUndo(result.Undo, masker.Mask)
	event.Diff, _ = fence.Cut(masker.Mask(result.Diff), diffLimit)

	// Valid UTF-8 reads back from the log unchanged, which the prompt cache needs.
	whole := strings.ToValidUTF8(masker.Mask(result.Text), "\uFFFD")
	text := whole
	if result.LineLimit > 0 {
		text = fence.ClipLines(text, result.LineLimit)
	}
	text, cut := fence.Cut(text, cmp.Or(result.Limit, DefaultLimit))
	note := lines(masker.Mask(result.Note), c.untickedNote())
	if cut {
		var err error
		if event.Full, err = c.gate.Log.Store().PutBlob([]byte(whole)); err != nil {
			return err
		}
		if result.Spill {
			note = lines(note, c.gate.spill(event.Full, whole))
		}
	}
	if event.Source != "" && text != "" {
		event.Fetched = c.tool.Fetches && status == session.Done
		event.Planted = fence.Planted(text)
		text = fence.Wrap(event.Source, text)
	}
	event.Text = cmp.Or(lines(text, note), "(no output)")
	return c.gate.Log.Append(event)
}

// ListPossiblePaths returns what may name a file in a call's arguments: its path, and the words of its command.
func ListPossiblePaths(arguments string) []string {
	const maxWords = 64
	fields := gjson.GetMany(arguments, "path", "command")
	words := strings.FieldsFunc(fields[1].Str, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'`;|&<>()=", c) })
	words = slices.DeleteFunc(append([]string{fields[0].Str}, words...), func(word string) bool { return word == "" || word[0] == '-' })
	return words[:min(len(words), maxWords)]
}

// SavedFiles is implemented by Permissions that know which of a project's files were saved from outside content.
type SavedFiles interface {
	// IsSavedFile takes an absolute path, or one relative to the project.
	IsSavedFile(path string) bool
}

// FindSavedSource returns the Source of a result that may quote these files, or "" if none of them was saved from outside content.
func (c *Call) FindSavedSource(paths []string) string {
	saved, knowsFiles := c.gate.Permissions.(SavedFiles)
	if knowsFiles && slices.ContainsFunc(paths, saved.IsSavedFile) {
		return "a file saved from an app"
	}
	return ""
}

// conclude folds an error into the result.
func (c *Call) conclude(ctx context.Context, result Result, problem error) (session.Status, Result) {
	if c.started {
		result.Source = cmp.Or(result.Source, c.tool.Source)
	}
	outward := c.started && c.outward.Load()
	var refusal *Refusal
	switch {
	case problem == nil && !result.Failed:
		return session.Done, result
	case ctx.Err() != nil:
		result.Note = lines(result.Note, "Stopped by the user.")
		if outward {
			result.Note += " " + UnknownOutcome
		}
		return session.Stopped, result
	case problem == nil:
		return session.Failed, result
	case errors.As(problem, &refusal):
		result.Note = lines(result.Note, refusal.Error())
		return session.Refused, result
	}
	if !errors.As(problem, new(argumentError)) {
		result.Source = cmp.Or(result.Source, c.tool.Source)
	}
	if outward && errors.Is(problem, context.DeadlineExceeded) {
		result.Note = lines(result.Note, UnknownOutcome)
	}
	result.Text = lines(result.Text, "Error: "+problem.Error())
	return session.Failed, result
}

// spill saves a whole output and says where. Commands can write to the folder,
// so it is opened as a root that links cannot lead out of.
func (g *Gate) spill(hash, text string) string {
	name := "output-" + hash[:8] + ".txt"
	root, err := os.OpenRoot(g.SpillDir)
	if err == nil {
		defer root.Close()
		_ = root.Remove(name) // it may be a pipe by now
		err = root.WriteFile(name, []byte(text), 0o600)
	}
	if err != nil {
		return "The whole output could not be saved: " + err.Error()
	}
	return "The whole output is in " + filepath.Join(g.SpillDir, name)
}

func lines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "\n") + "\n" + second
}

func oneLine(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > summaryLimit {
		runes = append(runes[:summaryLimit], '…')
	}
	return fence.Reveal(string(runes))
}

func maskUndo(undo *session.Undo, mask func(string) string) *session.Undo {
	if undo == nil || mask(undo.Data) != undo.Data {
		return nil // the log keeps no secret, and a mask would be put back in its place
	}
	return undo
}
