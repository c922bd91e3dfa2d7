package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"duscode/backend/checkpoint"
	"duscode/backend/policy"
	"duscode/backend/sandbox"
	"duscode/backend/session"
	"duscode/backend/tool"
)

const (
	maxLoggedPaths = 200
	cleanupTimeout = time.Minute
)

// checkpointer gives the calls that follow each of the user's messages a record of their own.
type checkpointer struct {
	session  *openSession
	recorder *checkpoint.Recorder

	mu          sync.Mutex
	isRecording bool
}

// beforeRun is the gate's BeforeRun.
func (c *checkpointer) beforeRun(ctx context.Context, call *tool.Call) (context.Context, func()) {
	c.beginRecord()
	ctx = sandbox.WithRecorder(ctx, c.recorder)
	if call.IsReadOnly() {
		return ctx, func() {}
	}
	return ctx, c.recorder.AttachCall(ctx, func(ctx context.Context, path string, cause error) error {
		return call.Permit(ctx, describeUnsavedWrite(path, cause))
	})
}

func (c *checkpointer) beginRecord() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isRecording {
		return
	}
	c.isRecording = true
	log := c.session.log
	header := checkpoint.Header{ID: checkpoint.FormatTurnID(log.ID(), log.State().LastSeq), Kind: checkpoint.Turn, Session: log.ID()}
	c.recorder.Begin(header, checkpoint.Listener{
		OnFirstWrite: func() error { return log.Append(session.Event{Type: session.Checkpoint, Record: header.ID}) },
		OnRefusal: func(err error) {
			_ = log.Append(session.Event{Type: session.Notice, Text: "A service could not write: " + err.Error() + "."}) // The service gets an error too.
		},
	})
}

func describeUnsavedWrite(path string, cause error) policy.Intent {
	summary, title := "Run with no checkpoint", "Run this command, although it cannot be undone?"
	fields := []policy.Field{policy.Text("Why", cause.Error()), policy.Text("Covers", "All that this step changes and that cannot be saved.")}
	if path != "" {
		summary, title = "Change "+path+" with no checkpoint", "Change "+path+", although that cannot be undone?"
		fields = slices.Insert(fields, 0, policy.Code("Path", path))
	}
	return policy.To(policy.Irreversible, path, summary).WithCard(title, fields...)
}

// finish ends the record, and logs what it changed.
func (c *checkpointer) finish() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isRecording {
		return nil
	}
	c.isRecording = false
	c.recorder.End()
	return c.session.summarizeOpenRecord()
}

// summarizeOpenRecord logs what the session's last record changed, unless that has been done.
func (o *openSession) summarizeOpenRecord() error {
	var opening session.Event
	for _, event := range slices.Backward(o.log.After(0)) {
		if event.Type == session.Checkpoint || event.Type == session.Rewind {
			opening = event
			break
		}
	}
	if opening.Type != session.Checkpoint || opening.Status != "" || opening.GetRecordID() == "" {
		return nil
	}
	event := session.Event{Type: session.Checkpoint, Record: opening.GetRecordID(), Status: session.Done, Worktree: o.log.State().Worktree}
	outcome, err := o.previewRecord(event.Record)
	if err != nil {
		slog.Warn("a turn's changes could not be listed", "record", event.Record, "error", err)
		event.Status = session.Failed
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(outcome.Restored, outcome.Conflicts, outcome.Uncertain, outcome.Unsaved))))
	if len(names) > 0 {
		event.Summary, event.Paths = "Changed "+formatCount(len(names), "file"), names[:min(len(names), maxLoggedPaths)]
		event.Text = joinSentences(
			describeNames("Undo does not cover %s.", slices.Concat(outcome.Unsaved, outcome.Excluded)),
			describeNames("Someone else may have changed %s, so Undo asks first.", outcome.Uncertain))
	}
	return o.log.Append(event)
}

func (o *openSession) previewRecord(id string) (checkpoint.Outcome, error) {
	project, err := o.openCheckpoints()
	if err != nil {
		return checkpoint.Outcome{}, err
	}
	record, err := project.Load(id)
	if err != nil {
		return checkpoint.Outcome{}, err
	}
	return previewRevert(project, []*checkpoint.Record{record})
}

func previewRevert(project *checkpoint.Project, records []*checkpoint.Record) (checkpoint.Outcome, error) {
	plan, err := project.NewPlan(context.Background(), records, checkpoint.Selection{})
	if err != nil {
		return checkpoint.Outcome{}, err
	}
	return plan.Outcome, plan.Close()
}

func (o *openSession) openCheckpoints() (*checkpoint.Project, error) {
	return o.core.openCheckpoints(o.log.Project(), o.log.State().Worktree)
}

// openCheckpoints first converts what an earlier release stored for a worktree, or with "" for the project itself.
func (c *Core) openCheckpoints(directory, worktree string) (*checkpoint.Project, error) {
	project := c.checkpoints.Project(directory)
	if !project.NeedsMigration(worktree) {
		return project, nil
	}
	store, err := c.store()
	if err != nil {
		return nil, err
	}
	events, err := store.ListSpanEvents(directory, worktree)
	if err != nil {
		return nil, err
	}
	return project, project.Migrate(context.Background(), worktree, listSpanRecords(events))
}

// listSpanRecords pairs each event that opened a span with the one that closed it.
func listSpanRecords(events []session.Event) (records []checkpoint.SpanRecord) {
	var seqs []int64
	for _, event := range events {
		if last := len(records) - 1; event.Span.To != 0 {
			if last >= 0 && records[last].Session == event.Session {
				records[last].Span = *event.Span
			}
			continue
		}
		header := checkpoint.Header{ID: event.GetRecordID(), Kind: checkpoint.Turn, Session: event.Session, Time: event.Time, Summary: event.Summary}
		if event.Type == session.Rewind {
			header.Kind = checkpoint.Revert
		}
		for i, earlier := range records {
			if event.Undoes == 0 || earlier.Session != event.Session || seqs[i] < event.Undoes {
				continue
			}
			header.Reverses = append(header.Reverses, earlier.ID)
			if seqs[i] == event.Undoes {
				header.Kind = checkpoint.Redo
			} else if header.Kind != checkpoint.Redo {
				header.Kind = checkpoint.Rewind
			}
		}
		records, seqs = append(records, checkpoint.SpanRecord{Header: header, Span: *event.Span}), append(seqs, event.Seq)
	}
	return records
}

// listRecordIDs returns the records of some events, in order.
func listRecordIDs(events []session.Event) (ids []string) {
	for _, event := range events {
		if id := event.GetRecordID(); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// loadRecords leaves out those that have expired, and reports whether there were any.
func loadRecords(project *checkpoint.Project, ids []string) (records []*checkpoint.Record, hasExpired bool, err error) {
	for _, id := range ids {
		record, err := project.Load(id)
		if errors.Is(err, checkpoint.ErrExpired) {
			hasExpired = true
			continue
		} else if err != nil {
			return nil, false, err
		}
		records = append(records, record)
	}
	return records, hasExpired, nil
}

func (c *Core) getCheckpointLimit() int64 {
	settings, _ := c.settings.Get() // No turn starts while they cannot be read.
	return cmp.Or(settings.CheckpointLimitMB<<20, checkpoint.DefaultLimit)
}

func (c *Core) cleanUpCheckpoints() {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	if err := c.checkpoints.CleanUpIfDue(ctx); err != nil {
		slog.Warn("checkpoints could not be cleaned up", "error", err)
	}
}

func formatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// describeNames fills a list of names into a format, or returns "" if there are none.
func describeNames(format string, names []string) string {
	const maxNames = 5
	if len(names) == 0 {
		return ""
	}
	list := strings.Join(names[:min(len(names), maxNames)], ", ")
	if len(names) > maxNames {
		list += fmt.Sprintf(" and %d more", len(names)-maxNames)
	}
	return fmt.Sprintf(format, list)
}

func joinSentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}
