package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Modes of a tree's entries.
const (
	RegularMode    = "100644"
	ExecutableMode = "100755"
	LinkMode       = "120000"
	submoduleMode  = "160000"
	absentMode     = "000000"
)

// maxPathspecs is how many paths are named on a command line. With more, the whole directory is listed.
const maxPathspecs = 200

// Blob is a file in a commit or the index. The zero value means that it has none.
type Blob struct{ Mode, ID string }

// HasContent reports whether the blob stores exactly these bytes.
func (b Blob) HasContent(data []byte) bool {
	hasher := sha1.New()
	if len(b.ID) == 2*sha256.Size {
		hasher = sha256.New()
	}
	fmt.Fprintf(hasher, "blob %d\x00%s", len(data), data)
	return hex.EncodeToString(hasher.Sum(nil)) == b.ID
}

func newBlob(mode, id string) Blob {
	if mode == absentMode {
		return Blob{}
	}
	return Blob{mode, id}
}

// FileStatus describes a file that is untracked, or differs between HEAD, the index and the work tree.
type FileStatus struct {
	Head, Index Blob
	// WorkTreeMode is empty for an untracked file.
	WorkTreeMode string
	IsUnmerged   bool
}

// Location is where a directory lies in its repository.
type Location struct {
	// Prefix is the path from the top of the work tree, with a final slash, or "".
	Prefix string
	// Head is the commit that is checked out, or "" before the first.
	Head string
}

// Locate fails if the directory is in no work tree.
func (r Repository) Locate(ctx context.Context) (Location, error) {
	prefix, err := r.Text(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return Location{}, err
	}
	_, prefix, _ = strings.Cut(prefix, "\n")
	head, _ := r.Text(ctx, "rev-parse", "-q", "--verify", "HEAD^{commit}")
	return Location{prefix, head}, nil
}

func toPathspecs(paths []string) []string {
	if len(paths) == 0 || len(paths) > maxPathspecs {
		return []string{"--", "."}
	}
	return append([]string{"--"}, paths...)
}

// GetStatus covers some paths, or with none the whole directory. Paths are relative to the directory, and submodules are left out.
func (r Repository) GetStatus(ctx context.Context, location Location, paths []string) (map[string]FileStatus, error) {
	arguments := []string{"--literal-pathspecs", "status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"}
	output, err := r.Unfiltered(ctx, append(arguments, toPathspecs(paths)...)...)
	statuses := map[string]FileStatus{}
	for entry := range strings.SplitSeq(string(output), "\x00") {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "1": // XY, submodule state, the modes in HEAD, index and work tree, the ids in HEAD and index, and the path
			if fields := strings.SplitN(rest, " ", 8); !slices.Contains(fields[2:5], submoduleMode) {
				status := FileStatus{Head: newBlob(fields[2], fields[5]), Index: newBlob(fields[3], fields[6]), WorkTreeMode: newBlob(fields[4], "").Mode}
				statuses[strings.TrimPrefix(fields[7], location.Prefix)] = status
			}
		case "u": // XY, submodule state, three stages' modes, the work tree's, three stages' ids, and the path
			fields := strings.SplitN(rest, " ", 10)
			statuses[strings.TrimPrefix(fields[9], location.Prefix)] = FileStatus{Head: newBlob(fields[3], fields[7]), IsUnmerged: true}
		case "?":
			path := strings.TrimPrefix(rest, location.Prefix)
			if _, isListed := statuses[path]; !isListed && !strings.HasSuffix(rest, "/") { // The slash marks a nested repository.
				statuses[path] = FileStatus{}
			}
		}
	}
	return statuses, err
}

// ListTracked returns those of some paths that the index has, and possibly others.
func (r Repository) ListTracked(ctx context.Context, paths []string) (map[string]bool, error) {
	output, err := r.Bytes(ctx, "", append([]string{"--literal-pathspecs", "ls-files", "-z"}, toPathspecs(paths)...)...)
	return splitIntoSet(output), err
}

func splitIntoSet(output []byte) map[string]bool {
	set := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		set[path] = true
	}
	return set
}

// ListCommittedSince returns the paths that the commits of HEAD since a time have changed.
func (r Repository) ListCommittedSince(ctx context.Context, since time.Time) (map[string]bool, error) {
	commits, err := r.Bytes(ctx, "", "rev-list", "--max-count="+strconv.Itoa(commitsToRead), fmt.Sprint("--max-age=", since.Unix()), "HEAD", "--")
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	output, err := r.Bytes(ctx, string(commits), "diff-tree", "--stdin", "-r", "--root", "--relative", "--no-commit-id", "--name-only", "-z")
	return splitIntoSet(output), err
}

// ListDifferences returns, for each file that differs between two commits, what the first has.
func (r Repository) ListDifferences(ctx context.Context, from, to string) (map[string]Blob, error) {
	output, err := r.Bytes(ctx, "", "diff-tree", "-r", "--raw", "--relative", "-z", from, to)
	blobs := map[string]Blob{}
	for _, file := range listedFile().FindAllStringSubmatch(string(output), -1) {
		fields := strings.Fields(strings.TrimPrefix(file[1], ":")) // both modes, both ids and a letter
		if !slices.Contains(fields[:2], submoduleMode) {
			blobs[file[2]] = newBlob(fields[0], fields[2])
		}
	}
	return blobs, err
}

// ReadAsCheckedOut returns a blob with the line endings and encoding that a checkout would give it at a path.
func (r Repository) ReadAsCheckedOut(ctx context.Context, location Location, path string, blob Blob) ([]byte, error) {
	if blob.Mode == LinkMode {
		return r.Bytes(ctx, "", "cat-file", "blob", blob.ID)
	}
	return r.Unfiltered(ctx, "cat-file", "--filters", "--path="+location.Prefix+path, blob.ID)
}

// FindBaseBranch returns the branch that the current one was most likely started from, or "".
func (r Repository) FindBaseBranch(ctx context.Context) string {
	current, _ := r.Branch(ctx)
	for _, candidate := range []string{"origin/HEAD", "main", "master", "origin/main", "origin/master", "@{upstream}"} {
		name, err := r.Text(ctx, "rev-parse", "-q", "--verify", "--abbrev-ref", candidate)
		if err == nil && name != "" && name != current {
			return name
		}
	}
	return ""
}
