package tab

import (
	"context"
	"encoding/json"
	"fmt"
)

// trafficBinding is the function through which frontend/inpage/agent/traffic.ts reports.
const trafficBinding = "dusReportTraffic"

// SocketMessage is an outgoing WebSocket message. Binary data is decoded as UTF-8.
type SocketMessage struct{ URL, Text string }

// WatchSockets holds each WebSocket message that the target's document sends from now on,
// until Options.AllowSocketMessage has decided on it.
func (t *Tab) WatchSockets(ctx context.Context, aimed *Aimed) error {
	err := aimed.at.world.call(ctx, nil, "watchSockets")
	if refused(err) {
		return ErrChanged
	}
	return err
}

// handleTrafficReport runs with the tab's lock held.
func (s *session) handleTrafficReport(e *event) {
	var report struct {
		SocketMessage
		ID                int
		BackgroundRequest string
	}
	if e.Name != trafficBinding || json.Unmarshal([]byte(e.Payload), &report) != nil {
		return
	}
	if report.BackgroundRequest == "" {
		go s.decideSocketMessage(e.ExecutionContextID, report.ID, report.SocketMessage)
	} else if notify := s.tab.options.OnBackgroundRequest; notify != nil {
		notify(report.BackgroundRequest)
	}
}

// decideSocketMessage bypasses session.send, so that the decision is delivered after an open dialog closes.
func (s *session) decideSocketMessage(contextID, messageID int, message SocketMessage) {
	allow := s.tab.options.AllowSocketMessage
	expression := fmt.Sprintf(`dus.call("releaseMessage", [%d, %t])`, messageID, allow == nil || allow(message))
	_, _ = s.cdp.Send("Runtime.evaluate", params{"expression": expression, "contextId": contextID}) // it fails only if the document is gone
}
