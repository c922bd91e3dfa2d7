package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDocumentBytes = 4 << 20
	maxDocumentDepth = 200
)

// Document is a JSON file as people type it: it may have a byte order mark,
// comments and trailing commas.
type Document struct {
	name string
	tree hujson.Value
}

// ParseDocument reads a document. name is used in errors. One with no value is {}.
func ParseDocument(name string, from io.Reader) (*Document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxDocumentBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	case len(text) > maxDocumentBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MB", name, maxDocumentBytes>>20)
	case nesting(text) > maxDocumentDepth:
		return nil, fmt.Errorf("%s is nested more than %d deep", name, maxDocumentDepth)
	}
	// A comment on the last line needs its line end.
	text = append(bytes.TrimRight(text, "\r\n"), '\n')
	tree, err := hujson.Parse(text)
	if err != nil {
		if empty, other := hujson.Parse(append(bytes.TrimLeft(text, "\n"), "{}\n"...)); other == nil {
			return &Document{name: name, tree: empty}, nil
		}
		return nil, fmt.Errorf("%s is not valid JSON: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return &Document{name: name, tree: tree}, nil
}

// nesting bounds the parser's recursion. It also counts brackets in strings,
// which real files balance.
func nesting(text []byte) (deepest int) {
	depth := 0
	for _, char := range text {
		switch char {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(0, depth-1)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// Decode fills into, and names the line of a value of the wrong kind.
func (d *Document) Decode(into any) error {
	standard := d.tree.Clone()
	standard.Standardize()
	text := standard.Pack()
	err := json.Unmarshal(text, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := 1 + bytes.Count(text[:mismatch.Offset], []byte("\n"))
		field := strings.NewReplacer("~1", "/", "~0", "~").Replace(mismatch.Field) // escaped as in a JSON pointer
		return fmt.Errorf("%s, line %d: %q must be %s, not %s", d.name, line, field, kindName(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return nil
}

// unquoteBooleans reads "true" and "false" as true and false, at and below a JSON pointer.
func (d *Document) unquoteBooleans(pointer string) {
	root := d.tree.Find(pointer)
	if root == nil {
		return
	}
	for value := range root.All() {
		if literal, isLiteral := value.Value.(hujson.Literal); isLiteral && (string(literal) == `"true"` || string(literal) == `"false"`) {
			value.Value = literal[1 : len(literal)-1]
		}
	}
}

func kindName(wanted reflect.Type) string {
	switch wanted.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a number"
	}
}

// Rewrite returns the document's text with the changes from before to after.
// Comments, and fields that neither value knows, stay.
func (d *Document) Rewrite(before, after json.RawMessage) ([]byte, error) {
	patch, err := json.Marshal(d.changes("", before, after))
	if err != nil {
		return nil, err
	}
	tree := d.tree.Clone()
	if err := tree.Patch(patch); err != nil {
		return nil, fmt.Errorf("%s cannot be updated: %w", d.name, err)
	}
	if tree.IsStandard() {
		var indented bytes.Buffer
		err := json.Indent(&indented, tree.Pack(), "", "  ")
		return indented.Bytes(), err
	}
	tree.Format()
	return tree.Pack(), nil
}

// change is one operation of a JSON Patch (RFC 6902).
type change struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

func (d *Document) changes(pointer string, before, after json.RawMessage) []change {
	var old, current map[string]json.RawMessage
	present := d.tree.Find(pointer)
	switch {
	case after == nil && present != nil:
		return []change{{Op: "remove", Path: pointer}}
	case after == nil, bytes.Equal(before, after):
		return []change{}
	case present == nil:
		return []change{{"add", pointer, after}}
	case present.Value.Kind() != '{' || json.Unmarshal(after, &current) != nil:
		return []change{{"replace", pointer, after}}
	}
	_ = json.Unmarshal(before, &old) // it is absent when the object was empty
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(names)
	all := []change{}
	for _, name := range slices.Compact(names) {
		escaped := strings.NewReplacer("~", "~0", "/", "~1").Replace(name)
		all = append(all, d.changes(pointer+"/"+escaped, old[name], current[name])...)
	}
	return all
}
