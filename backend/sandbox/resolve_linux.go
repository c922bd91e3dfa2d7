package sandbox

import (
	"errors"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxSymlinks is the kernel's limit on the links in one lookup.
const maxSymlinks = 40

// pathResolver finds what names mean for the threads of one command, which are in another mount namespace.
// The sandbox mounts each writable directory at its host path, so a result is valid on the host too.
// It is not safe for concurrent use.
type pathResolver struct {
	// root is the command's root directory, once keepRoot has been called.
	root *os.File
}

func getProcessPath(thread uint32) string { return "/proc/" + strconv.Itoa(int(thread)) }

// keepRoot takes a thread that runs after bubblewrap has set up the root, and spares opening that for each call.
func (r *pathResolver) keepRoot(thread uint32) {
	if r.root == nil {
		r.root, _ = os.OpenFile(getProcessPath(thread)+"/root", unix.O_PATH, 0)
	}
}

func (r *pathResolver) close() {
	if r.root != nil {
		_ = r.root.Close()
	}
}

// resolve returns the absolute, link-free path for a name and a directory descriptor.
func (r *pathResolver) resolve(thread uint32, directory int32, name string, followLink bool) (string, error) {
	process := getProcessPath(thread)
	if !strings.HasPrefix(name, "/") {
		base := process + "/cwd"
		if directory != unix.AT_FDCWD {
			base = process + "/fd/" + strconv.Itoa(int(directory))
		}
		basePath, err := readLinkAt(unix.AT_FDCWD, base)
		if err != nil || name == "" || !followLink && !strings.Contains(name, "/") {
			return path.Join(basePath, name), err
		}
		name = basePath + "/" + name
	}
	rootFile := r.root
	if rootFile == nil {
		var err error
		if rootFile, err = os.OpenFile(process+"/root", unix.O_PATH, 0); err != nil {
			return "", err
		}
		defer rootFile.Close()
	}
	root := int(rootFile.Fd())

	// Most paths hold no link, which one system call shows.
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT | unix.RESOLVE_NO_SYMLINKS}
	if !followLink {
		how.Flags |= unix.O_NOFOLLOW
	}
	fd, err := unix.Openat2(root, name, &how)
	if err == nil {
		_ = unix.Close(fd)
	}
	if err == nil || errors.Is(err, unix.ENOENT) {
		return path.Clean(name), nil
	}
	return walkLinks(process, root, name, followLink)
}

// walkLinks resolves a name one component at a time.
func walkLinks(process string, root int, name string, followLink bool) (string, error) {
	resolved, remaining := "/", strings.Trim(name, "/")
	for linkCount := 0; remaining != ""; {
		var component string
		component, remaining, _ = strings.Cut(remaining, "/")
		next := path.Join(resolved, component)
		if next == "/proc/self" || next == "/proc/thread-self" {
			resolved = "/proc/self"
			continue
		}
		if remaining == "" && !followLink {
			return next, nil
		}
		directory, link := root, "."+next
		if inProcess, found := strings.CutPrefix(next, "/proc/self/"); found { // "self" is the thread, and not this process.
			directory, link = unix.AT_FDCWD, process+"/"+inProcess
		}
		target, err := readLinkAt(directory, link)
		if err != nil { // It is missing, or is no link.
			resolved = next
			continue
		}
		if directory != root && strings.HasPrefix(target, "/") { // The kernel gives such a target with no link in it.
			resolved = target
			continue
		}
		if linkCount++; linkCount > maxSymlinks {
			return "", unix.ELOOP
		}
		if strings.HasPrefix(target, "/") {
			resolved = "/"
		}
		remaining = strings.Trim(target+"/"+remaining, "/")
	}
	return resolved, nil
}

func readLinkAt(directory int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	length, err := unix.Readlinkat(directory, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:length]), nil
}
