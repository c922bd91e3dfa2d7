package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"duscode/backend/config"
)

const recordFormat = 1

// Approved is a launch that the user allowed: its fingerprint, and the text that they read.
type Approved struct {
	Fingerprint string `json:"fingerprint"`
	Text        string `json:"text"`
}

// Record is what Duscode remembers of one server. It is a stored format, and holds no secret.
type Record struct {
	Version int `json:"version"`
	// Launch may be started, to list its tools.
	Launch Approved `json:"launch,omitzero"`
	// Offer may be used, for as long as the launch is OfferedBy and nothing else is Seen.
	Offer     *Offer `json:"offer,omitempty"`
	OfferedBy string `json:"offeredBy,omitempty"`
	// Seen is what the server last offered, if that waits for review.
	Seen *Offer `json:"seen,omitempty"`
	// Problem is why the last start failed, and Blocked lists the hosts that it was kept from.
	Problem string   `json:"problem,omitempty"`
	Blocked []string `json:"blocked,omitempty"`
	// Allowed lists the hosts that the user added to the launch's network list.
	Allowed []string `json:"allowed,omitempty"`
	// AllowedTools lists the tools that the user set to Allow under this launch.
	AllowedTools []string `json:"allowedTools,omitempty"`
}

// File is where a Record is kept. Other processes may use it too.
type File struct {
	Path string

	cached config.Cached[Record]
}

// Get returns the record as it is on disk now. Callers must not change what it points to.
func (f *File) Get() (Record, error) {
	return f.cached.Get(f.Path, func() (Record, error) {
		record, _, err := f.read()
		return record, err
	})
}

func (f *File) read() (record Record, text []byte, err error) {
	text, err = os.ReadFile(f.Path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return Record{}, nil, nil
	case err != nil:
		return Record{}, nil, err
	case json.Unmarshal(text, &record) != nil:
		return Record{}, nil, nil // a damaged approval is none, so the server is reviewed again
	case record.Version > recordFormat:
		return Record{}, nil, fmt.Errorf("a newer Duscode wrote %s: update Duscode", f.Path)
	}
	return record, text, nil
}

// Update saves what change makes of the record, unless it fails, and says if that differs.
func (f *File) Update(change func(*Record) error) (changed bool, err error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return false, err
	}
	lock := flock.New(filepath.Join(filepath.Dir(f.Path), "lock"))
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()
	record, before, err := f.read()
	if err == nil {
		err = change(&record)
	}
	if err != nil {
		return false, err
	}
	record.Version = recordFormat
	var after bytes.Buffer
	encoder := json.NewEncoder(&after)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil || bytes.Equal(before, after.Bytes()) {
		return false, err
	}
	defer f.cached.Forget()
	return true, atomic.WriteFile(f.Path, &after)
}
