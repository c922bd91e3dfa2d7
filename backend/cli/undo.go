package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"duscode/backend/checkpoint"
	"duscode/backend/core"
)

// maxListedPaths is how many files a line of --list names.
const maxListedPaths = 3

type undoCommand struct {
	ID      string `arg:"" optional:"" help:"With --redo, an entry of --list. The default is the last undo."`
	Project string `default:"." placeholder:"DIR" help:"The project. The default is the current folder."`
	Force   bool   `xor:"conflicts" help:"Also put back what conflicts with a later edit, or what someone else may have changed."`
	Skip    bool   `xor:"conflicts" help:"Leave those files as they are, and count the turn as undone."`
	Redo    bool   `help:"Take an undo, rewind or revert back."`
	List    bool   `help:"List what can be taken back."`
}

// AfterApply finds wrong usage. Kong calls it once the arguments are parsed.
func (u *undoCommand) AfterApply() error {
	switch {
	case u.ID != "" && !u.Redo:
		return fmt.Errorf("%q is read as an entry of --list, which needs --redo", u.ID)
	case u.List && (u.Redo || u.Force || u.Skip):
		return errors.New("--list takes no other flag than --project")
	case u.Redo && u.Skip:
		return errors.New("--skip is for an undo, and not for --redo")
	}
	return nil
}

func (u *undoCommand) Run(c *core.Core) error {
	if u.List {
		return u.printHistory(c.History)
	}
	var outcome checkpoint.Outcome
	var err error
	advice := "--force puts them back too"
	if u.Redo {
		outcome, err = c.History.TakeBack(u.Project, u.ID, checkpoint.Selection{All: u.Force})
	} else {
		outcome, err = c.History.UndoLast(u.Project, core.UndoOptions{Force: u.Force, Skip: u.Skip})
		advice += ". --skip keeps them, and lets the next undo go on to the turn before"
	}
	printNames("Put back", outcome.Restored)
	printNames("Not covered by checkpoints:", append(outcome.Unsaved, outcome.Excluded...))
	printNames("Left where you moved it in git:", outcome.KeptRefs)
	printNames("Left alone, since it conflicts with a later edit:", outcome.Conflicts)
	printNames("Left alone, since someone else may have changed it:", outcome.Uncertain)
	if err == nil && !u.Skip && len(outcome.Conflicts)+len(outcome.Uncertain) > 0 {
		return errors.New("some files were left alone. " + advice)
	}
	return err
}

func printNames(label string, names []string) {
	for _, name := range names {
		fmt.Println(label, printable(name))
	}
}

func (u *undoCommand) printHistory(history *core.History) error {
	entries, err := history.List(u.Project)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		fmt.Fprintln(os.Stderr, "Nothing was undone, rewound or reverted here in the last 30 days.")
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		files := strings.Join(entry.Paths[:min(len(entry.Paths), maxListedPaths)], ", ")
		if entry.FileCount > maxListedPaths {
			files += fmt.Sprintf(" and %d more", entry.FileCount-maxListedPaths)
		}
		if entry.TakenBack {
			files += " (taken back)"
		}
		when := time.UnixMilli(entry.Time).Format("2006-01-02 15:04")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.ID, when, printable(entry.Summary), printable(files))
	}
	return table.Flush()
}
