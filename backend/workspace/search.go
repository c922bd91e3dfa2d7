package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/policy"
	"duscode/backend/tool"
)

const searchDescription = "Find lines that match pattern or, without one, list files. Skips what .gitignore names, unless path is inside it."

const (
	maxMatches        = 100
	maxMatchesPerFile = 20
	maxListed         = 200
	matchChars        = 240
)

type searchArguments struct {
	Pattern string `json:"pattern,omitempty" jsonschema:"RE2 regexp for one line; (?i) ignores case"`
	Glob    string `json:"glob,omitempty" jsonschema:"Such as *.go or src/**/*.{ts,tsx}"`
	Path    string `json:"path,omitempty" jsonschema:"Folder or file"`
}

func (w *Workspace) prepareSearch(_ context.Context, arguments searchArguments) (tool.Action, error) {
	target, err := w.locate(arguments.Path)
	if err != nil {
		return tool.Action{}, err
	}
	summary := strings.TrimSpace("List files " + arguments.Glob)
	if arguments.Pattern != "" {
		summary = strings.TrimSpace("Search for " + arguments.Pattern + " " + arguments.Glob)
	}
	if target.String() != "." {
		summary += " in " + target.String()
	}
	intent := policy.To(policy.Read, target.String(), summary)
	var matchedPaths []string
	search := target.visit(func(ctx context.Context, target place) (tool.Result, error) {
		info, err := target.root.Stat(target.path)
		if errors.Is(err, fs.ErrNotExist) {
			err = errMissing(ctx, target)
		}
		if err != nil {
			return tool.Result{}, err
		}
		query := files.Query{Start: target.path, Glob: arguments.Glob, Pattern: arguments.Pattern, Limit: maxMatches, PerFile: maxMatches}
		if query.Pattern == "" {
			return listFiles(ctx, target, query)
		}
		if info.IsDir() {
			query.PerFile = maxMatchesPerFile
		}
		found, err := target.root.Search(ctx, query)
		if err != nil {
			return tool.Result{}, err
		}
		for _, match := range found.Matches {
			matchedPaths = append(matchedPaths, target.name(match.Path))
		}
		return w.formatMatches(target, query, found)
	})
	return tool.Do(intent, func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		result, err := search(ctx, call)
		result.Source = cmp.Or(result.Source, call.FindSavedSource(slices.Compact(matchedPaths)))
		return result, err
	}), nil
}

func (w *Workspace) formatMatches(target place, query files.Query, found files.Found) (tool.Result, error) {
	if found.Total == 0 {
		return tool.Result{Note: "No matches."}, nil
	}
	pattern, err := regexp.Compile(query.Pattern)
	if err != nil {
		return tool.Result{}, err
	}
	w.reportSecretFiles(target, found.Matches)
	var text strings.Builder
	for i, match := range found.Matches {
		if i == 0 || match.Path != found.Matches[i-1].Path {
			fmt.Fprintln(&text, target.name(match.Path))
		}
		fmt.Fprintf(&text, "%d:%s\n", match.Line, w.fromNearMatch(match.Text, pattern))
	}
	result := tool.Result{Text: text.String(), LineLimit: matchChars, Limit: pageChars}
	if len(found.Matches) < found.Total {
		result.Note = fmt.Sprintf("[%d of %d matching lines in %s. Narrow pattern, glob or path.]",
			len(found.Matches), found.Total, count(found.Files, "file"))
	}
	return result, nil
}

// reportSecretFiles lets the masker read the files in which a matching line may be part of a secret, such as one line of a private key.
func (w *Workspace) reportSecretFiles(target place, matches []files.Match) {
	var paths []string
	for _, match := range matches {
		if fence.NeedsFileContext(path.Base(match.Path), match.Text) {
			paths = append(paths, target.name(match.Path))
		}
	}
	w.config.Masker().ReportFiles(slices.Compact(paths)...)
}

// fromNearMatch drops the start of a line whose match the gate would cut off.
// That is a cut within a line, so the line is masked first.
func (w *Workspace) fromNearMatch(line string, pattern *regexp.Regexp) string {
	at := pattern.FindStringIndex(line)
	if len(line) <= matchChars || at == nil || at[0] < matchChars/2 {
		return line
	}
	masker := w.config.Masker()
	masked := masker.Mask(line)
	start := min(len(masker.Mask(line[:at[0]])), len(masked)) - matchChars/4
	return "…" + strings.ToValidUTF8(masked[max(0, start):], "")
}

func listFiles(ctx context.Context, target place, query files.Query) (tool.Result, error) {
	query.Limit = maxListed
	found, err := target.root.Search(ctx, query)
	switch {
	case err != nil:
		return tool.Result{}, err
	case found.Total == 0 && strings.Contains(query.Glob, "["):
		return tool.Result{Note: `No files. In a glob, write a name's bracket as \[.`}, nil
	case found.Total == 0:
		return tool.Result{Note: "No files."}, nil
	case found.Total > maxListed && query.Glob == "":
		return outline(ctx, target)
	}
	names := make([]string, len(found.Matches))
	for i, match := range found.Matches {
		names[i] = target.name(match.Path)
	}
	return listing(names, found.Total), nil
}

// outline shows a large folder's own entries, with a count for each subfolder.
// Its first files by name would say little about the rest.
func outline(ctx context.Context, target place) (tool.Result, error) {
	var mu sync.Mutex
	inside := map[string]int{}
	err := target.root.Walk(ctx, target.path, "", func(entry files.Entry) {
		_, deeper, _ := strings.Cut(strings.TrimPrefix(entry.Path, target.path.String()+"/"), "/")
		mu.Lock()
		defer mu.Unlock()
		inside[strings.TrimSuffix(entry.Path, deeper)]++
	})
	var names []string
	for _, path := range slices.Sorted(maps.Keys(inside)) {
		name := target.name(path)
		if strings.HasSuffix(path, "/") {
			name += " (" + count(inside[path], "file") + ")"
		}
		names = append(names, name)
	}
	return listing(names[:min(len(names), maxListed)], len(names)), err
}

func listing(names []string, total int) tool.Result {
	result := tool.Result{Text: strings.Join(names, "\n"), Limit: pageChars}
	if len(names) < total {
		result.Note = fmt.Sprintf("[%d of %d. Narrow glob or path.]", len(names), total)
	}
	return result
}
