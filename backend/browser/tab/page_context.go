package tab

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// PageContext is what a step's page shows of itself. The page wrote all of it but URL.
type PageContext struct {
	// URL is that of the target's own document. Title and Heading are the tab's.
	URL, Title, Heading string
	// Language is the lang attribute that applies to the target.
	Language string
	// Amounts are the drawn numbers that have a sign or a short word beside them, each with that context.
	Amounts []string
	// ShowsPostalAddress says that an address element is drawn outside the footer and sidebars.
	ShowsPostalAddress bool
	// InPageMargin says that the target is in a footer or a sidebar.
	InPageMargin bool
	// Layer is the text of the dialog or floating box that the target is in, and Dialog says which.
	Layer  string
	Dialog bool
	// ConsentLayer and CaptchaLayer say that the page's code calls a box around the target so.
	ConsentLayer, CaptchaLayer bool
	// Scripted marks a link that runs a script or sends a request of its own.
	Scripted bool
	// ColumnHead says that the target is in the head of a table's column.
	ColumnHead bool
	// Block is the text of the nearest container that says more than its controls do.
	Block string
	// Fields and Frames are those that are drawn.
	Fields []Field
	Frames []string
	// Controls holds the words and addresses of the first and last links and buttons.
	Controls string
	Stored   []Stored
}

// Stored is a cookie, or a key of the page's storage.
type Stored struct {
	Name     string
	HTTPOnly bool
}

// ReadPageContext reads the page around an aimed step that has a Target.
func (t *Tab) ReadPageContext(ctx context.Context, aimed *Aimed) (PageContext, error) {
	var own, top PageContext
	var jar struct{ Cookies []Stored }
	var reading errgroup.Group
	w := aimed.at.world
	reading.Go(func() error { return w.call(ctx, &own, "readPageContext", aimed.at.ID) })
	reading.Go(func() error {
		return t.send(ctx, "Network.getCookies", params{"urls": []string{aimed.Page, aimed.Target.Origin}}, &jar)
	})
	outermost := w
	for outermost.parent != nil {
		outermost = outermost.parent
	}
	if outermost != w {
		reading.Go(func() error { return outermost.call(ctx, &top, "readPageContext", 0) })
	}
	if err := reading.Wait(); refused(err) {
		return own, ErrChanged
	} else if err != nil {
		return own, about(aimed.subject(), err)
	}
	if outermost != w {
		own.Title, own.Heading, own.Controls = top.Title, own.Heading+" "+top.Heading, own.Controls+"\n"+top.Controls
	}
	own.Fields, own.Frames = append(own.Fields, top.Fields...), append(own.Frames, top.Frames...)
	own.Amounts, own.Language = append(own.Amounts, top.Amounts...), cmp.Or(own.Language, top.Language)
	own.Stored = slices.Concat(own.Stored, top.Stored, jar.Cookies)
	return own, nil
}
