package checkpoint

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// journalLockSuffix names the file that a journal's writers hold a shared lock on.
// A journal whose lock can be taken exclusively has no live writer.
const journalLockSuffix = ".lock"

// journal appends to a record. It is not safe for concurrent use.
type journal struct {
	file *os.File
	lock *flock.Flock
	// needsLineBreak is set if the file may end in a partial line.
	needsLineBreak bool
}

func (p *Project) createJournal(header Header) (*journal, error) {
	if err := p.Register(); err != nil {
		return nil, err
	}
	path := p.getJournalPath(header.ID)
	lock := flock.New(path + journalLockSuffix)
	// It fails only while another process recovers this record, which has no bearing on new entries.
	_, _ = lock.TryRLock()
	j, err := openJournal(path, lock)
	if err != nil {
		return nil, err
	}
	if header.Time == 0 {
		header.Time = time.Now().UnixMilli()
	}
	if err := j.append(journalLine{Operation: headerOperation, Format: formatVersion, Header: &header}); err != nil {
		return nil, errors.Join(err, j.close())
	}
	return j, nil
}

// openJournal takes over the lock.
func openJournal(path string, lock *flock.Flock) (*journal, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	info, err := file.Stat()
	return &journal{file: file, lock: lock, needsLineBreak: err != nil || info.Size() > 0}, nil
}

// append makes one write call, after which the lines survive the process being killed.
func (j *journal) append(lines ...journalLine) error {
	var data []byte
	if j.needsLineBreak {
		data = append(data, '\n')
	}
	for _, line := range lines {
		encoded, err := json.Marshal(line)
		if err != nil {
			return err
		}
		data = append(append(data, encoded...), '\n')
	}
	_, err := j.file.Write(data)
	j.needsLineBreak = err != nil
	return err
}

// markAlive sets the file's time, which after a crash says how long the recorder ran.
func (j *journal) markAlive() {
	now := time.Now()
	_ = os.Chtimes(j.file.Name(), now, now)
}

func (j *journal) close() error { return errors.Join(j.file.Close(), j.lock.Close()) }
