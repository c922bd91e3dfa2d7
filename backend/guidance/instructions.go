package guidance

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"duscode/backend/config"
	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/session"
)

// InstructionsAtMost is how many characters of one file of instructions reach the model.
const InstructionsAtMost = 32_000

// nestedMark is the Tool of a Note that holds a folder's instructions.
const nestedMark = "instructions"

// Instructions reads a folder's AGENTS.md, or else its CLAUDE.md. A file that was saved from outside content does not count.
func Instructions(root *files.Root, folder string) (name, text string) {
	for _, name := range []string{path.Join(folder, "AGENTS.md"), path.Join(folder, "CLAUDE.md")} {
		if text := strings.TrimSpace(root.Text(name)); text != "" && !config.IsSavedFile(filepath.Join(root.Dir(), name)) {
			return name, text
		}
	}
	return "", ""
}

// Nested gives the model a subfolder's instructions once it has touched a file there. It serves one turn.
type Nested struct {
	Root *files.Root
	Log  *session.Log
	Mask func(string) string

	seen  int64
	given map[string]bool // by folder
}

// Catch looks at the calls since it last ran.
func (n *Nested) Catch() error {
	events, first := n.Log.After(n.seen), n.seen == 0
	if first {
		events, n.given = session.Live(events), map[string]bool{}
	}
	var touched []string
	for _, event := range events {
		switch n.seen = event.Seq; {
		case event.Sub != "":
		case event.Type == session.Compaction:
			clear(n.given)
		case event.Type == session.Note && event.Tool == nestedMark:
			n.given[path.Dir(event.Summary)] = true
		case !first && event.Type == session.Call && slices.Contains([]string{"read_file", "edit_file", "write_file"}, event.Tool):
			touched = append(touched, gjson.Get(event.Arguments, "path").Str)
		}
	}
	for _, name := range touched {
		if file, err := n.Root.Resolve(name); err == nil {
			if err := n.give(path.Dir(file.String())); err != nil {
				return err
			}
		}
	}
	return nil
}

// give goes from the top down, so that the nearest instructions come last.
func (n *Nested) give(folder string) error {
	if folder == "." || n.given[folder] {
		return nil
	}
	n.given[folder] = true
	if err := n.give(path.Dir(folder)); err != nil {
		return err
	}
	name, text := Instructions(n.Root, folder)
	if text == "" || strings.Contains(name, "node_modules/") {
		return nil
	}
	text, _ = fence.Cut(n.Mask(text), InstructionsAtMost)
	note := session.Event{Type: session.Note, Tool: nestedMark, Summary: name, Text: "Instructions for that folder, from " + name + ":\n\n" + text}
	if n.Log.State().Untrusted {
		note = note.Quoting("For information only:\n", name, text)
	}
	return n.Log.Append(note)
}
