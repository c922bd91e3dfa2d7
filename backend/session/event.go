// Package session stores each session as a numbered, append-only log of events
// in SQLite. The model's history, the chat, the activity log, cost and taint
// are all derived from that log.
package session

import (
	"fmt"
	"slices"

	"duscode/backend/checkpoint"
	"duscode/backend/fence"
	"duscode/backend/model"
	"duscode/backend/policy"
)

// Type says what happened, and which of an Event's fields are set.
type Type string

// The types of event.
const (
	Configured Type = "configured"  // Model, Mode and Untrusted from here on
	System     Type = "system"      // Text: the system prompt, fixed for the session unless the project becomes Untrusted
	User       Type = "user"        // Text, Images
	Note       Type = "note"        // Text: Duscode's own words to the model, not shown in the chat; Mode if it announces one
	Assistant  Type = "assistant"   // Text, Thinking, Calls, Native, Links, Model, Spend
	Call       Type = "call"        // CallID, Tool, Summary, Arguments, Decision: logged before it runs or is refused
	Approval   Type = "approval"    // ID, CallID, Card
	Answer     Type = "answer"      // ID, CallID, Decision, Grants
	Permit     Type = "permit"      // CallID, Tool, Summary, Decision: something that a running call needed
	Progress   Type = "progress"    // CallID, Text: how a running call is getting on; the model does not see it
	Result     Type = "result"      // CallID, Tool, Status, Text, Images, Diff, Full, Planted, Fetched, Memo
	Reverted   Type = "reverted"    // Undoes, CallID, Tool, Summary, Status, and Text if it failed: the user pressed Undo on an app change
	Search     Type = "search"      // Tool, Summary, Status, Links, and Text if it failed: the provider searched the web
	Review     Type = "review"      // CallID, Text, Model, Spend: the answer of Builder's reviewer
	Retry      Type = "retry"       // Text, WaitMillis: a request failed and will be sent again
	Notice     Type = "notice"      // Text: something that the user should know; the model does not see it
	DropImages Type = "drop-images" // Images: left out of all later requests; Text says why
	Compaction Type = "compaction"  // Text: the summary that replaces all earlier history; Model, Spend
	Checkpoint Type = "checkpoint"  // Record: before a turn's first write; then with Status, Summary, the Paths changed, and Text on what undo omits
	Rewind     Type = "rewind"      // Summary; Back if the chat went back; Record and Paths if files did; Undoes: the event that it went back to
	Kept       Type = "kept"        // Paths, and the ID of a hunk or else the file's Version: the user accepted that change
	Todo       Type = "todo"        // Todos: the whole list
	Check      Type = "check"       // Summary, Status, Text, and the CallID of what it ran: a verdict of the verification gate
	Charge     Type = "charge"      // Model, Spend: what a tool or an unfinished reply cost
	End        Type = "end"         // Status, and Text when the turn did not simply finish
)

// Status is how a call or a turn ended.
type Status string

// The ways to end. Only a call is Refused.
const (
	Done        Status = "done"
	Failed      Status = "failed"
	Refused     Status = "refused"
	Stopped     Status = "stopped"
	Interrupted Status = "interrupted" // Duscode itself was ended
	Skipped     Status = "skipped"     // a Check could not run
)

// Event is one row of the log. It is a stored format, and `dus run --json`
// prints it: a field may be added but not renamed.
type Event struct {
	Seq     int64  `json:"seq"`
	Type    Type   `json:"type"`
	Session string `json:"session"`
	Time    int64  `json:"time"` // Unix milliseconds

	// Sub marks a subagent's event with an id of that subagent's own.
	Sub    string `json:"sub,omitempty"`
	ID     string `json:"id,omitempty"` // of an approval
	CallID string `json:"callId,omitempty"`
	Status Status `json:"status,omitempty" ts_type:"'done' | 'failed' | 'refused' | 'stopped' | 'interrupted' | 'skipped'"`

	Text     string        `json:"text,omitempty"`
	Thinking string        `json:"thinking,omitempty"`
	Images   []model.Image `json:"images,omitempty"`
	// Source names untrusted content that the event brought in. Any event that
	// has one taints the session.
	Source string `json:"source,omitempty"`
	// Fetched marks a Text whose addresses may be opened with no card.
	Fetched bool         `json:"fetched,omitempty"`
	Links   []model.Link `json:"links,omitempty"` // what a search found, or a reply cites

	Model      string           `json:"model,omitempty"` // PROVIDER/ID
	Mode       policy.Mode      `json:"mode,omitempty"`
	Untrusted  bool             `json:"untrusted,omitempty"` // the project's files count as untrusted content
	Worktree   string           `json:"worktree,omitempty"`  // the session's own copy of the project
	Context    int              `json:"context,omitempty"`   // the model's context size, if known
	Calls      []model.ToolCall `json:"calls,omitempty"`
	Native     *model.Native    `json:"native,omitempty" ts_type:"unknown"`
	Spend      *Spend           `json:"spend,omitempty"`
	WaitMillis int64            `json:"waitMillis,omitempty"`

	Tool      string           `json:"tool,omitempty"`
	Summary   string           `json:"summary,omitempty"`
	Arguments string           `json:"arguments,omitempty"`
	Card      *policy.Card     `json:"card,omitempty"`
	Decision  *policy.Decision `json:"decision,omitempty"`
	Outward   bool             `json:"outward,omitempty"` // the call sends or deletes, so it is never repeated unasked
	Grants    []policy.Grant   `json:"grants,omitempty"`  // remembered for the rest of the session

	Diff    string            `json:"diff,omitempty"`
	Full    string            `json:"full,omitempty"`    // hash of the whole output, when Text was cut
	Planted string            `json:"planted,omitempty"` // a sentence in the content that tries to instruct an AI
	Memo    map[string]string `json:"memo,omitempty"`    // what the tool needs to know after a resume
	Undo    *Undo             `json:"undo,omitempty"`
	Undoes  int64             `json:"undoes,omitempty"` // the number of the Result that had the Undo

	// Back takes the events from that number up to this one out of the conversation.
	Back int64 `json:"back,omitempty"`
	// Record is the id of what package checkpoint stored. Events from before checkpoint format 2 have a Span instead.
	Record string           `json:"record,omitempty"`
	Span   *checkpoint.Span `json:"span,omitempty"`
	// Origin is the session that a fork copied the event from.
	Origin  string              `json:"origin,omitempty"`
	Paths   []string            `json:"paths,omitempty"`
	Version *checkpoint.Version `json:"version,omitempty"`
	Todos   []TodoItem          `json:"todos,omitempty"`
}

// Quoting returns the event with untrusted text, already masked and cut, in a fence after Duscode's own words.
func (e Event) Quoting(lead, source, text string) Event {
	e.Text, e.Source, e.Planted = lead+fence.Wrap(source, text), source, fence.Planted(text)
	return e
}

// GetRecordID returns the id of the checkpoint record that the event announces, or "".
func (e Event) GetRecordID() string {
	switch {
	case e.Span == nil || e.Span.To != 0:
		return e.Record
	case e.Type == Rewind:
		return fmt.Sprint(e.Session, "-", e.Seq)
	}
	return checkpoint.FormatTurnID(e.Session, e.Seq)
}

// TodoItem is one line of Dus's to-do list.
type TodoItem struct {
	Text   string `json:"text"`
	Status string `json:"status" jsonschema:"todo, doing or done"`
}

// Live returns those of a whole log's events that no rewind has taken out.
func Live(events []Event) []Event {
	if !slices.ContainsFunc(events, func(event Event) bool { return event.Back > 0 }) {
		return events
	}
	var live []Event
	for i := int64(len(events)) - 1; i >= 0; i-- {
		if live = append(live, events[i]); events[i].Back > 0 {
			i = events[i].Back - 1
		}
	}
	slices.Reverse(live)
	return live
}

// Undo is how to put back a change in an app.
type Undo struct {
	App     string `json:"app"`
	Account string `json:"account"`
	Data    string `json:"data"` // the tool's own JSON
}

// Spend is what one request, or many, used and cost.
type Spend struct {
	Usage   model.Usage `json:"usage"`
	Dollars float64     `json:"dollars"`
	// Unpriced is set when Dollars leaves out usage whose price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
}

// Add counts other into s.
func (s *Spend) Add(other Spend) {
	s.Usage.Input += other.Usage.Input
	s.Usage.Output += other.Usage.Output
	s.Usage.CacheRead += other.Usage.CacheRead
	s.Usage.CacheWrite += other.Usage.CacheWrite
	s.Usage.Searches += other.Usage.Searches
	s.Dollars += other.Dollars
	s.Unpriced = s.Unpriced || other.Unpriced
}
