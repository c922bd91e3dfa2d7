package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gofrs/flock"

	"duscode/backend/files"
)

// crashMargin is how long after a journal's last sign of life a command may still have been writing.
const crashMargin = 3 * openPollInterval

// Load reads a record. If its recorder died, it first completes the entries that were under way.
func (p *Project) Load(id string) (*Record, error) {
	if !validRecordID().MatchString(id) {
		return nil, fmt.Errorf("%q is not the id of a record", id)
	}
	path := p.getJournalPath(id)
	record, err := readRecord(path)
	if err != nil || record.isComplete() {
		return record, err
	}
	lock := flock.New(path + journalLockSuffix)
	if isAbandoned, _ := lock.TryLock(); !isAbandoned {
		return record, lock.Close()
	}
	if record, err = readRecord(path); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	journal, err := openJournal(path, lock)
	if err != nil {
		return nil, err
	}
	defer journal.close()
	lines, err := p.recoverEntries(record)
	for _, line := range lines {
		record.apply(line)
	}
	_ = journal.append(lines...) // On a full disk, the record is recovered again next time.
	return record, err
}

func (r *Record) isComplete() bool { return len(r.unfinished) == 0 && r.openSnapshot == "" }

// recoverEntries credits Dus with a file's content only if it has not changed since the crash.
func (p *Project) recoverEntries(record *Record) (lines []journalLine, err error) {
	scope, err := p.openScope(record.Worktree)
	if err != nil {
		return nil, err
	}
	defer scope.close()
	ctx, crashedAt := context.Background(), record.modifiedAt.Add(crashMargin)
	recorded := map[string]Version{}
	for _, entry := range record.Entries[record.sinceSnapshot:] {
		recorded[entry.Path] = entry.After
	}

	for _, path := range slices.Sorted(maps.Keys(record.unfinished)) {
		file, before := scope.locate(path), record.unfinished[path]
		if files.IsTemporaryName(path) && !before.Exists() {
			_ = file.root.Remove(file.name) // It is half written. If it stays, it is listed as a change.
		}
		info := file.stat()
		after, err := p.store.saveFile(ctx, file, info)
		if err != nil {
			after = file.readVersion(info)
		}
		isUncertain := info != nil && !info.IsDir() && getChangeTime(info).After(crashedAt)
		lines, recorded[path] = append(lines, Entry{path, before, after, isUncertain, computeStamp(info)}.toLine()), after
	}

	if record.openSnapshot == "" {
		return lines, nil
	}
	snapshot, err := p.store.takeSnapshot(ctx, scope, newRebuildableDetector(ctx, scope), record.openSnapshot)
	if snapshot == "" {
		return lines, err
	}
	lines = append(lines, p.store.listSnapshotChanges(record.openSnapshot, snapshot, recorded)...)
	return append(lines, journalLine{Operation: snapshotOperation}), nil
}
