package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/fence"
)

const (
	uploadLimit      = 25 << 20
	downloadLimit    = 500 << 20
	downloadPatience = 2 * time.Minute
	downloadsFolder  = "downloads"
)

// readUploads reads project files, one path a line.
func (t *task) readUploads(names string) (uploads []tab.File, err error) {
	room := int64(uploadLimit)
	for name := range strings.Lines(strings.TrimSpace(names)) {
		path, err := t.Root.Resolve(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		data, err := t.Root.Read(path, uploadLimit)
		if err != nil {
			return nil, err
		}
		if room -= int64(len(data)); room < 0 {
			return nil, fmt.Errorf("an upload has at most %d MB in all", uploadLimit>>20)
		}
		uploads = append(uploads, tab.File{Name: path.String(), Data: data})
	}
	return uploads, nil
}

// save puts a download in the session's temp folder, if the gate allows, and says where.
func (b *batch) save(ctx context.Context, download tab.Download) (string, error) {
	defer download.Discard()
	permit := func(program bool) error {
		return b.call.Permit(ctx, risk.ClassifyDownload(download.Name, download.URL, program, b.sitesFor(b.call)))
	}
	program := risk.IsProgram(download.Name, nil)
	b.quote(strings.TrimPrefix(download.URL, "blob:"))
	if err := permit(program); err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	fetched, err := download.Path(limited)
	if err != nil {
		return "", fmt.Errorf("the download of %q did not finish: %w", download.Name, err)
	}
	if !program && risk.IsProgram("", startOf(fetched)) {
		if err := permit(true); err != nil {
			return "", err
		}
	}
	name, size, err := keep(fetched, b.Temp, downloadsFolder, download.Name)
	if err != nil {
		return "", fmt.Errorf("%q was not saved: %w", download.Name, err)
	}
	return fmt.Sprintf("Downloaded %s (%d bytes).", filepath.Join(b.Temp, name), size), nil
}

// saveForUser does what their own browser would, and tells only the panel.
func (s *Session) saveForUser(download tab.Download) {
	defer download.Discard()
	if s.options.Downloads == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*downloadPatience)
	defer cancel()
	var name, fetched string
	err := errors.New("the page started it by itself. If you want it, click its link")
	if at := s.actedAt.Swap(nil); at != nil && time.Since(*at) < interceptDuration {
		fetched, err = download.Path(ctx)
	}
	if err == nil && risk.IsProgram(download.Name, startOf(fetched)) {
		err = errors.New("it is a program, which only your own browser can vet")
	}
	if err == nil {
		err = os.MkdirAll(s.options.Downloads, 0o755)
	}
	if err == nil {
		name, _, err = keep(fetched, s.options.Downloads, ".", download.Name)
	}
	report := "Saved " + filepath.Join(s.options.Downloads, name)
	if err != nil {
		report = fmt.Sprintf("%q was not saved: %v", download.Name, err)
	}
	s.change(func() { s.view.Download = fence.Reveal(report) })
}

// startOf returns nothing for a file that cannot be read, which keep then reports.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	return start
}

// keep copies a file into a folder that commands can write to, so it follows no link and replaces nothing.
func keep(from, parent, folder, suggested string) (name string, size int64, err error) {
	source, err := os.Open(from)
	if err != nil {
		return "", 0, err
	}
	defer source.Close()
	if info, err := source.Stat(); err != nil || info.Size() > downloadLimit {
		return "", 0, errors.Join(err, fmt.Errorf("a download has at most %d MB", downloadLimit>>20))
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return "", 0, err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o700); err != nil {
		return "", 0, err
	}
	for prefix, n := "", 2; ; prefix, n = fmt.Sprintf("%d-", n), n+1 {
		name = filepath.Join(folder, prefix+filepath.Base(suggested))
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", 0, err
		}
		size, err = io.Copy(file, source)
		return name, size, errors.Join(err, file.Close())
	}
}
