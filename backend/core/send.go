package core

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"duscode/backend/agent"
	"duscode/backend/browser/panel"
	"duscode/backend/model"
	"duscode/backend/session"
)

const (
	messageBytesAtMost  = 1 << 20
	messageImagesAtMost = 20
	titleLength         = 80
)

// Message is what the user sends.
type Message struct {
	Text   string        `json:"text"`
	Images []model.Image `json:"images,omitempty"` // as Attach returned them
	// Elements are as Browser.Pick returned them.
	Elements []panel.Element `json:"elements,omitempty"`
	// Quoted is the line of a project file that Text is about, below a line with its place. It is kept apart, since the user did not write it.
	Quoted string `json:"quoted,omitempty"`
	// Documents are as ReadDocument returned them.
	Documents []Document `json:"documents,omitempty"`
	// Budget is the most dollars that the whole session may have spent, in later turns too. With 0 the session keeps the cap that it has.
	Budget float64 `json:"budget,omitempty"`
}

// Send logs a message and starts a turn, which ends with an End event. A turn that is running
// gets it at its next step. If Send fails, the message was not logged.
func (a *Agent) Send(id string, message Message) error {
	switch {
	case strings.TrimSpace(message.Text) == "" && len(message.Images)+len(message.Documents) == 0:
		return errors.New("the message is empty: say what Dus should do")
	case len(message.Text) > messageBytesAtMost:
		return errors.New("the message is over 1 MB: put the text in a project file and name that")
	case len(message.Elements) > messageElementsAtMost:
		return fmt.Errorf("a message can hold %d picked elements: remove some", messageElementsAtMost)
	case len(message.Documents) > messageDocumentsAtMost:
		return fmt.Errorf("a message can hold %d files: send fewer", messageDocumentsAtMost)
	case len(message.Images) > messageImagesAtMost:
		return fmt.Errorf("a message can hold %d images, counting each tile of a long one: send fewer", messageImagesAtMost)
	}
	open, err := a.session(id)
	if err != nil {
		return err
	}
	if open.inbox.put(message) {
		open.changed()
		return nil
	}
	return open.begin(message.Budget, func(turn *turn) error {
		turn.secrets.recall(turn.log)
		return turn.logMessage(message)
	}, (*agent.Agent).Run)
}

// Continue starts a turn with no new message, after one that failed, was
// stopped or was interrupted.
func (a *Agent) Continue(id string) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	return open.begin(0, func(turn *turn) error {
		turn.secrets.recall(turn.log)
		return open.log.Append(session.Event{Type: session.Note, Text: "The user asks you to go on."})
	}, (*agent.Agent).Run)
}

// Compact replaces the conversation with a summary now.
func (a *Agent) Compact(id string) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	return open.begin(0, func(*turn) error {
		if open.log.State().ContextTokens == 0 {
			return errors.New("there is nothing new to summarise")
		}
		return nil
	}, (*agent.Agent).Compact)
}

// Attach stores an image, given in base64, for a later message. A long one
// comes back as several tiles.
func (a *Agent) Attach(encoded string) ([]model.Image, error) {
	return a.core.attach(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
}

// AttachFile is Agent.Attach for a file that the user named.
func (c *Core) AttachFile(path string) ([]model.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the image cannot be read: %w", err)
	}
	defer file.Close()
	images, err := c.attach(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return images, nil
}

func (c *Core) attach(from io.Reader) ([]model.Image, error) {
	data, err := io.ReadAll(io.LimitReader(from, model.MaxImageBytes+1))
	if err != nil {
		return nil, err
	}
	images, err := model.PrepareImage(data)
	if err != nil {
		return nil, err
	}
	store, err := c.store()
	if err == nil {
		err = keepOriginal(store, data, images)
	}
	for i := 0; err == nil && i < len(images); i++ {
		_, err = store.PutBlob(images[i].Data)
	}
	return images, err
}

func (t *turn) logMessage(message Message) error {
	t.browser.WarmFor(message.Text)
	store := t.log.Store()
	for _, image := range message.Images {
		if _, err := store.Blob(image.Hash); err != nil {
			return fmt.Errorf("attach the image again: %w", err)
		}
	}
	text := strings.ToValidUTF8(t.secrets.masker().Mask(message.Text), "\uFFFD")
	info, err := store.Info(t.log.ID())
	if err == nil && info.Title == "" {
		err = store.Rename(info.ID, title(text))
	}
	if err != nil {
		return err
	}
	if err := t.log.SetBudget(message.Budget); err != nil {
		return err
	}
	if err := t.log.Append(session.Event{Type: session.User, Text: text, Images: message.Images}); err != nil {
		return err
	}
	if err := errors.Join(t.logElements(message.Elements), t.logDocuments(message.Documents), t.logSkill(text), t.logQuoted(message.Quoted)); err != nil {
		return err
	}
	if len(message.Images) > 0 && !t.model.SeesImages {
		return t.log.Append(session.Event{Type: session.Notice,
			Text: t.model.Ref + " is text only, so it was not shown the image. If it can see images, say so in Settings → Models."})
	}
	return nil
}

func title(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	runes := []rune(cmp.Or(strings.TrimSpace(line), "Attachment"))
	if len(runes) > titleLength {
		return string(runes[:titleLength]) + "…"
	}
	return string(runes)
}
