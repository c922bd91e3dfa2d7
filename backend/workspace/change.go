package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"duscode/backend/files"
	"duscode/backend/policy"
	"duscode/backend/tool"
)

const (
	writeDescription = "Create a file, with its folders, or replace all of it. To change part of a file, use edit_file."
	editDescription  = "Replace old with new in a file. Copy old exactly, indentation included, with enough lines to match once."

	maxEditBytes = 8 << 20
)

var errTooLarge = fmt.Errorf("the file would be over %d MB; write it with a shell command", maxEditBytes>>20)

type writeArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

type editArguments struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" jsonschema:"Replace every match"`
}

// change is a file as it was when a call was prepared.
type change struct {
	document
	path    files.Path
	version string
	unseen  bool
	notText error
}

func (w *Workspace) beginChange(name string) (change, error) {
	path, err := w.resolve(name)
	if err != nil {
		return change{}, err
	}
	if strings.HasSuffix(name, "/") {
		return change{}, fmt.Errorf("%s %w", name, files.ErrFolder)
	}
	if err := w.config.Root.CheckWritable(path); err != nil {
		return change{}, err
	}
	content, version, err := load(w.config.Root, path)
	if errors.Is(err, files.ErrTooLarge) {
		return change{}, fmt.Errorf("%w; change it with a shell command", err)
	} else if err != nil {
		return change{}, err
	}
	c := change{path: path, version: version}
	c.document, c.notText = parseDocument(content)
	c.unseen, err = w.seen.check(path, version)
	return c, err
}

func (w *Workspace) prepareWrite(_ context.Context, arguments writeArguments) (tool.Action, error) {
	if len(arguments.Content) > maxEditBytes {
		return tool.Action{}, errTooLarge
	}
	c, err := w.beginChange(arguments.Path)
	if err != nil {
		return tool.Action{}, err
	}
	if c.unseen {
		return tool.Action{}, errChanged(c.path, "during one of your commands")
	}
	if strings.ContainsRune(arguments.Content, utf8.RuneError) && !utf8.ValidString(c.text) {
		return tool.Action{}, fmt.Errorf("%s has bytes that are not UTF-8, which writing \uFFFD would lose; use edit_file", c.path)
	}
	text, err := w.config.Masker().Restore(arguments.Content, c.text)
	if err != nil {
		return tool.Action{}, err
	}
	text = withEndings(c.text, text, endingAt(c.text, 0))
	verb, done := "Write", "Wrote"
	if c.version == absent {
		verb, done = "Create", "Created"
	}
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + min(1, len(text))
	return w.propose(c, text, verb, fmt.Sprintf("%s %s (%s).", done, c.path, count(lines, "line")))
}

func (w *Workspace) prepareEdit(ctx context.Context, arguments editArguments) (tool.Action, error) {
	c, err := w.beginChange(arguments.Path)
	switch {
	case err != nil:
		return tool.Action{}, err
	case arguments.Old == "":
		return tool.Action{}, errors.New("old is empty. To create or fill a file, use write_file")
	case c.version == absent:
		return tool.Action{}, errMissing(ctx, place{root: w.config.Root, path: c.path})
	case c.notText != nil:
		return tool.Action{}, fmt.Errorf("%s cannot be edited: %w", c.path, c.notText)
	case toLF(arguments.Old) == toLF(arguments.New):
		return tool.Action{}, errors.New("old and new are the same")
	}
	masker := w.config.Masker()
	old, err := masker.Restore(arguments.Old, c.text)
	if err != nil {
		return tool.Action{}, err
	}
	// The replaced text says best what a mask stands for.
	replacement, err := masker.Restore(arguments.New, old)
	if err != nil {
		if replacement, err = masker.Restore(arguments.New, c.text); err != nil {
			return tool.Action{}, err
		}
	}
	text, line, changes, err := replace(c.text, old, replacement, arguments.All)
	if err != nil {
		return tool.Action{}, err
	}
	report := fmt.Sprintf("Edited %s at line %d.", c.path, line)
	if changes > 1 {
		report = fmt.Sprintf("Edited %s in %d places.", c.path, changes)
	}
	return w.propose(c, text, "Edit", report)
}

// propose returns the action that gives the file this text, provided that the
// file is by then still what the card's diff was made from.
func (w *Workspace) propose(c change, text, verb, report string) (tool.Action, error) {
	content, err := c.store(text)
	if err != nil {
		return tool.Action{}, err
	}
	root, name := w.config.Root, c.path.String()
	diff := unifiedDiff(name, c.text, text, c.version != absent)
	fields := []policy.Field{policy.Code("Path", name), policy.Diff("Change", diff)}
	if c.notText != nil {
		fields = append(fields, policy.Text("Replaces", "A binary file, which the diff does not show."))
	}
	effect, protected := policy.Edit, root.IsProtected(c.path)
	if protected {
		effect = policy.EditProtected
	}
	intent := policy.To(effect, name, verb+" "+name).WithCard(verb+" "+name+"?", fields...)
	return tool.Do(intent, func(context.Context, *tool.Call) (tool.Result, error) {
		if root.IsProtected(c.path) != protected {
			return tool.Result{}, errChanged(c.path, "while this call waited")
		}
		checkUnchanged := func() error {
			_, version, err := load(root, c.path)
			if err == nil && version != c.version {
				return errChanged(c.path, "while this call waited")
			}
			return err
		}
		if err := root.WriteIf(c.path, content, checkUnchanged); err != nil {
			return tool.Result{}, err
		}
		if protected {
			w.config.Box.Accept(name)
		}
		memo := w.seen.note(name, sighting{version: versionOf(content), unseen: c.unseen})
		return tool.Result{Text: report, Diff: diff, Memo: memo}, nil
	}), nil
}

// unifiedDiff leaves out line endings, which follow the file's own.
func unifiedDiff(name, before, after string, existed bool) string {
	// A line break in a name must not pass for a line of the diff.
	name = strings.ReplaceAll(name, "\n", `\n`)
	from := "/dev/null"
	if existed {
		from = "a/" + name
	}
	return strings.ToValidUTF8(udiff.Unified(from, "b/"+name, toLF(before), toLF(after)), "\uFFFD")
}
