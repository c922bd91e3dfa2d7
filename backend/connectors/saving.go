package connectors

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"duscode/backend/config"
	"duscode/backend/files"
	"duscode/backend/tool"
)

// Size words a number of bytes.
func Size[N int | int64](bytes N) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%.1f KB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Vacancy finds where a file from an app goes: at the path asked for, or under its own name if that is a folder.
func (p Place) Vacancy(asked, name string) (files.Path, error) {
	place, err := p.Root.Resolve(cmp.Or(asked, "."))
	if err != nil {
		return place, err
	}
	if info, err := p.Root.Stat(place); err == nil && info.IsDir() || strings.HasSuffix(asked, "/") {
		if place, err = p.Root.Resolve(path.Join(place.String(), localName(name))); err != nil {
			return place, err
		}
	}
	return place, p.checkVacant(place)
}

// Save writes to a Vacancy, if it still is one. The file stays untrusted in later sessions.
func (p Place) Save(place files.Path, content []byte) (tool.Result, error) {
	err := p.checkVacant(place)
	if err == nil {
		err = config.RecordSavedFile(p.home, filepath.Join(p.Root.Dir(), place.String()), content)
	}
	if err == nil {
		err = p.Root.Write(place, content)
	}
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: fmt.Sprintf("Saved %s (%s).", place, Size(len(content)))}, nil
}

// localName keeps a name that someone else chose from leading to another folder, or hiding the file.
func localName(name string) string {
	return cmp.Or(strings.Trim(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". "), "download")
}

func (p Place) checkVacant(place files.Path) error {
	if p.Root.IsProtected(place) {
		return fmt.Errorf("%s can make code run later, so nothing from an app is saved there. Choose another path", place)
	}
	if _, err := p.Root.Stat(place); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fmt.Errorf("%s exists already. Choose another path", place))
	}
	return p.Root.CheckWritable(place)
}
