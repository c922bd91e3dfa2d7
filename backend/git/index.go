package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Listing is the content of an index or a tree. It maps a path to lines of the form "MODE ID STAGE\n", of which a conflict has several.
// In an index, the options of update-index that set a file's flags may follow the stage.
type Listing map[string]string

const skipWorktreeFlag, assumeUnchangedFlag = "--skip-worktree", "--assume-unchanged"

// ListBlobIDs leaves out the commits of submodules.
func (l Listing) ListBlobIDs() (ids []string) {
	for _, lines := range l {
		for line := range strings.Lines(lines) {
			if fields := strings.Fields(line); fields[0] != submoduleMode {
				ids = append(ids, fields[1])
			}
		}
	}
	return ids
}

// ListTree lists a commit's files. The Repository must be a git directory.
func (r Repository) ListTree(ctx context.Context, commit string) (Listing, error) {
	output, err := r.run(ctx, []string{"GIT_DIR=."}, "", []string{"ls-tree", "-rz", "--full-tree", "--end-of-options", commit})
	listing := Listing{}
	for entry := range strings.SplitSeq(string(output), "\x00") {
		description, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(description); len(fields) == 3 { // mode, type and id
			listing[path] = fields[0] + " " + fields[2] + " 0\n"
		}
	}
	return listing, err
}

// ListIndexFile lists an index that is given as bytes, which may be empty. The Repository must be a git directory.
func (r Repository) ListIndexFile(ctx context.Context, content []byte) (Listing, error) {
	listing := Listing{}
	err := withIndexFile(content, func(env []string, _ string) error {
		output, err := r.run(ctx, env, "", []string{"ls-files", "--stage", "-v", "-z"})
		for entry := range strings.SplitSeq(string(output), "\x00") {
			description, path, found := strings.Cut(entry, "\t")
			if !found {
				continue
			}
			tag, description, _ := strings.Cut(description, " ")
			if strings.EqualFold(tag, "S") {
				description += " " + skipWorktreeFlag
			}
			if tag == strings.ToLower(tag) {
				description += " " + assumeUnchangedFlag
			}
			listing[path] += description + "\n"
		}
		return err
	})
	return listing, err
}

// UpdateIndexFile returns an index with some paths replaced. An empty value removes its path. The Repository must be a git directory.
func (r Repository) UpdateIndexFile(ctx context.Context, content []byte, updates Listing) (updated []byte, err error) {
	err = withIndexFile(content, func(env []string, indexPath string) error {
		nullID, err := r.getNullID(ctx, env)
		if err != nil {
			return err
		}
		var removals, additions strings.Builder
		pathsByFlag := map[string]string{}
		for _, path := range slices.Sorted(maps.Keys(updates)) {
			removals.WriteString("0 " + nullID + "\t" + path + "\x00")
			for line := range strings.Lines(updates[path]) {
				fields := strings.Fields(line)
				additions.WriteString(strings.Join(fields[:3], " ") + "\t" + path + "\x00")
				for _, flag := range fields[3:] {
					pathsByFlag[flag] += path + "\x00"
				}
			}
		}
		updateIndex := func(input string, options ...string) error {
			_, err := r.runUnfiltered(ctx, env, input, append([]string{"-c", "core.splitIndex=false", "update-index", "-z"}, options...))
			return err
		}
		if err := updateIndex(removals.String()+additions.String(), "--index-info"); err != nil {
			return err
		}
		for flag, paths := range pathsByFlag {
			if err := updateIndex(paths, flag, "--stdin"); err != nil {
				return err
			}
		}
		updated, err = os.ReadFile(indexPath)
		return err
	})
	return updated, err
}

// getNullID returns the id that names no object, whose length depends on the repository's hash function.
func (r Repository) getNullID(ctx context.Context, env []string) (string, error) {
	id, err := r.run(ctx, env, "", []string{"hash-object", "--stdin"})
	return strings.Repeat("0", len(strings.TrimSpace(string(id)))), err
}

// withIndexFile gives use the environment in which git works on a copy of an index, with an empty work tree.
func withIndexFile(content []byte, use func(env []string, indexPath string) error) error {
	directory, err := os.MkdirTemp("", "duscode-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	indexPath := filepath.Join(directory, "index")
	if len(content) > 0 {
		if err := os.WriteFile(indexPath, content, 0o600); err != nil {
			return err
		}
	}
	return use([]string{"GIT_DIR=.", "GIT_WORK_TREE=" + directory, "GIT_INDEX_FILE=" + indexPath}, indexPath)
}
