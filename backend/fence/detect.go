package fence

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
)

// Labels of the masks of detected secrets, besides those in tokenFormats.
const (
	valueLabel      = "value"
	privateKeyLabel = "private-key"
)

// minTaggedLength is the shortest value whose mask has a tag. A hash of a shorter one would help to guess it.
const minTaggedLength = 16

// detector finds the secrets that are recognised by their format or their context.
//
// Streams rely on two properties of its rules. A secret contains no white space, and whether it is one does not depend on the text
// after the next white space. The exception is a block of base64 lines, which a Stream holds back whole.
type detector struct {
	anchors *anchorTable
	text    string
	spans   []span // until merged, mask holds a label
	// isDecoded is set for text that came out of an encoding, which is not decoded again.
	isDecoded bool
	// These are the offsets up to which each rule has read, which keep the scan linear.
	nameEnd, tokenEnd, privateKeyEnd, escapedEnd int
	// proxyPassword is that of the sandbox's proxy, if the text shows it. It is no secret.
	proxyPassword string
	// nameKinds caches the kinds of identifiers, which source code repeats.
	nameKinds map[string]nameKind
	// secretNameEnd is the end of the last secret-sounding name, or 0.
	secretNameEnd int
}

// anchor is a text at which a rule starts to look.
type anchor struct {
	text        string
	ignoresCase bool
	find        func(d *detector, start int)
}

const (
	anchorLength = 3
	anchorBits   = 5 * anchorLength
)

// anchorTable finds anchors by the low five bits of their first bytes, which ignores case at no cost.
type anchorTable struct {
	bucketIndexes [1 << anchorBits]uint8
	buckets       [][]anchor
}

func shiftAnchorKey(key uint32, c byte) uint32 { return (key<<5 | uint32(c&31)) & (1<<anchorBits - 1) }

func (t *anchorTable) add(texts string, ignoresCase bool, find func(*detector, int)) {
	for text := range strings.SplitSeq(texts, "|") {
		key := shiftAnchorKey(shiftAnchorKey(shiftAnchorKey(0, text[0]), text[1]), text[2])
		if t.bucketIndexes[key] == 0 {
			t.bucketIndexes[key] = uint8(len(t.buckets))
			t.buckets = append(t.buckets, nil)
		}
		bucket := &t.buckets[t.bucketIndexes[key]]
		*bucket = append(*bucket, anchor{text, ignoresCase, find})
	}
}

var getAnchors = sync.OnceValue(newAnchorTable)

func newAnchorTable() *anchorTable {
	table := &anchorTable{buckets: make([][]anchor, 1)}
	for i := range tokenFormats {
		for prefix := range strings.FieldsSeq(tokenFormats[i].prefixes) {
			table.add(prefix, false, func(d *detector, start int) { d.findToken(&tokenFormats[i], prefix, start) })
		}
	}
	table.add("pass|pwd|_pw|secret|token|key|auth|credential|creds|bearer|_pat|kennwort|senha", true, (*detector).findAfterName)
	// Nouns of other languages. The first two lack their first letter, which may be a capital.
	for noun := range strings.FieldsSeq("ontraseña ароль 密码 密碼 密钥 令牌 パスワード トークン APIキー 비밀번호") {
		table.add(noun, false, func(d *detector, start int) { d.findValue(assignment{kind: credentialName}, start+len(noun)) })
	}
	table.add("&sig=|?sig=", false, func(d *detector, start int) { d.findValue(assignment{kind: credentialName}, start+len("&sig")) })
	table.add("://", false, (*detector).findURLPassword)
	table.add("@tcp(|@unix(", false, (*detector).findDSNPassword)
	table.add("-u |--user ", false, (*detector).findUserOptionPassword)
	table.add("PRIVATE KEY", false, (*detector).findPrivateKey)
	table.add("%3A|%3D", true, (*detector).findURLEncoded)
	return table
}

// scan fills d.spans, in order and without overlap.
func (d *detector) scan() {
	table, text := d.anchors, d.text
	var key uint32
	for i := range len(text) {
		key = shiftAnchorKey(key, text[i])
		if index := table.bucketIndexes[key]; index != 0 && i >= anchorLength-1 {
			d.applyAnchors(table.buckets[index], i-(anchorLength-1))
		}
	}
	d.spans = slices.DeleteFunc(d.spans, func(found span) bool { return text[found.start:found.end] == d.proxyPassword })
	d.mergeSpans()
	if !d.isDecoded {
		d.findEncoded()
		d.mergeSpans()
	}
}

func (d *detector) applyAnchors(anchors []anchor, start int) {
	for i := range anchors {
		anchor := &anchors[i]
		end := start + len(anchor.text)
		if end > len(d.text) || d.text[end-1]|0x20 != anchor.text[len(anchor.text)-1]|0x20 {
			continue
		}
		if text := d.text[start:end]; text == anchor.text || anchor.ignoresCase && strings.EqualFold(text, anchor.text) {
			anchor.find(d, start)
		}
	}
}

// add records a secret, up to any mask that it runs into.
func (d *detector) add(start, end int, label string) {
	if length := strings.Index(d.text[start:min(len(d.text), end+len(maskOpen)-1)], maskOpen); length >= 0 {
		end = start + length
	}
	if end > start {
		d.spans = append(d.spans, span{start, end, label})
	}
}

// mergeSpans joins spans that overlap. The label of a format wins over valueLabel.
func (d *detector) mergeSpans() {
	slices.SortStableFunc(d.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := d.spans[:0]
	for _, next := range d.spans {
		if len(merged) == 0 || next.start >= merged[len(merged)-1].end {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		last.end = max(last.end, next.end)
		if last.mask == valueLabel {
			last.mask = next.mask
		}
	}
	d.spans = merged
}

// nameDetected returns the name in the mask of a detected value. It depends on the value alone, so it is the same in every
// process, and its tag tells the secrets of one file apart.
func nameDetected(label, value string) string {
	if len(value) < minTaggedLength || isWords(value) {
		return label
	}
	sum := sha256.Sum256([]byte(strings.ReplaceAll(value, "\r", ""))) // read_file shows CRLF as LF
	return label + "." + hex.EncodeToString(sum[:2])
}

// isDetectedMask reports whether mask has a name that nameDetected can return.
func isDetectedMask(mask string) bool {
	label, _, _ := strings.Cut(mask[len(maskOpen):len(mask)-len(maskClose)], ".")
	return label == valueLabel || label == privateKeyLabel || slices.ContainsFunc(tokenFormats, func(format tokenFormat) bool { return format.label == label })
}

// DetectSecrets returns the secrets that text shows by their format or context, under the names that their masks have.
// It leaves out values that other text could contain by chance.
func DetectSecrets(text string) (secrets []Secret) {
	const minLength, maxLength = 8, 4096
	d := detector{anchors: getAnchors(), text: text}
	d.scan()
	for _, span := range d.spans {
		if value := text[span.start:span.end]; len(value) >= minLength && len(value) <= maxLength && !isWords(value) {
			secrets = append(secrets, Secret{Name: nameDetected(span.mask, value), Value: strings.Clone(value)})
		}
	}
	return secrets
}
