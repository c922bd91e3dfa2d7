package fence

import "strings"

const (
	// minKeyLineLength is the length of a base64 line that is taken for a full line of a key.
	minKeyLineLength = 40
	// maxKeyLineGap is how much may stand between two lines of a key: headers, quotes, a line number or a file's name.
	maxKeyLineGap = 240
)

// findPrivateKey masks the lines of the key whose BEGIN or END line has "PRIVATE KEY" at offset. Each line has its own
// mask, so the text keeps its lines, and a part of a key has the same masks as the whole.
func (d *detector) findPrivateKey(offset int) {
	const maxMarkerLength = 40
	rest := strings.TrimPrefix(d.text[offset+len("PRIVATE KEY"):], " BLOCK")
	before := d.text[max(0, offset-maxMarkerLength):offset]
	markerStart := strings.LastIndex(before, "----")
	if markerStart < 0 || !strings.HasPrefix(strings.TrimPrefix(rest, " "), "----") {
		return
	}
	switch marker := strings.TrimLeft(before[markerStart:], "- "); {
	case strings.HasPrefix(marker, "BEGIN"):
		lineStart := strings.TrimRight(before[:markerStart], "-")
		d.findKeyLinesAfter(len(d.text)-len(rest), strings.HasSuffix("\n"+lineStart, "\n+"))
	case strings.HasPrefix(marker, "END") && offset-d.privateKeyEnd > maxKeyLineGap || d.privateKeyEnd == 0:
		d.findKeyLinesBefore(offset)
	}
}

// findKeyLinesAfter reads from a BEGIN line to the END line, or to where the key stops. isAddedInDiff says that each line starts with a plus.
func (d *detector) findKeyLinesAfter(offset int, isAddedInDiff bool) {
	d.privateKeyEnd = offset
	isAfterFullLine := false
	for offset < len(d.text) && offset-d.privateKeyEnd < maxKeyLineGap && !strings.HasPrefix(d.text[offset:], "--END") {
		switch c := d.text[offset]; {
		case strings.HasPrefix(d.text[offset:], maskOpen):
			offset += max(0, strings.Index(d.text[offset:min(len(d.text), offset+maxKeyLineGap)], maskClose)) + 1
			d.privateKeyEnd, isAfterFullLine = offset, true
		case c == '\\' && byteAt(d.text, offset+1) != '/' && byteAt(d.text, offset+1) != '\\':
			offset += 2
		case !base64Chars[c] || isAddedInDiff && byteAt(d.text, offset-1) == '\n':
			offset++
		default:
			end := findKeyLineEnd(d.text, offset)
			line := d.text[offset:end]
			isFullLine := len(line) >= minTaggedLength && !isWords(line) && !isFiller(line) && byteAt(d.text, end) != '.'
			isLastLine := isAfterFullLine && len(line)%4 == 0 && (isLineEnd(d.text, end) || strings.IndexByte("\\\"'`- ", d.text[end]) >= 0)
			if isFullLine || isLastLine && (strings.HasSuffix(line, "=") || !isWords(line)) {
				d.add(offset, end, privateKeyLabel)
				d.privateKeyEnd, isAfterFullLine = end, isFullLine && !strings.HasSuffix(line, "=")
			}
			offset = end
		}
	}
}

// findKeyLineEnd allows for padding and JSON-escaped slashes.
func findKeyLineEnd(text string, start int) int {
	end := base64Chars.runEnd(text, start)
	for strings.HasPrefix(text[end:], `\/`) {
		end = base64Chars.runEnd(text, end+1)
	}
	return skipPadding(text, end)
}

func skipPadding(text string, offset int) int {
	for range 2 {
		if byteAt(text, offset) == '=' {
			offset++
		}
	}
	return offset
}

// findKeyLinesBefore reads backwards from an END line whose BEGIN line is not in the text, as in the output of tail.
func (d *detector) findKeyLinesBefore(offset int) {
	lineEnd := strings.LastIndexByte(d.text[d.privateKeyEnd:offset], '\n') + d.privateKeyEnd
	for isLastLine := true; lineEnd > d.privateKeyEnd; isLastLine = false {
		end := len(strings.TrimRight(d.text[:lineEnd], "\r"))
		start := base64Chars.runStart(d.text, len(strings.TrimRight(d.text[:end], "=")))
		line := d.text[start:end]
		isFullLine := len(line) >= minKeyLineLength && !isWords(line)
		if isShortLastLine := isLastLine && line != "" && len(line)%4 == 0 && (strings.HasSuffix(line, "=") || !isWords(line)); !isFullLine && !isShortLastLine {
			break
		}
		d.add(start, end, privateKeyLabel)
		lineEnd = strings.LastIndexByte(d.text[:start], '\n')
	}
	d.privateKeyEnd = offset
}

// isBinaryPrivateKey recognises the start of an OpenSSH key, and of a DER key in PKCS #1, PKCS #8 or SEC 1 form: a sequence that opens with version 0 or 1.
func isBinaryPrivateKey(start []byte) bool {
	const sequenceTag, integerTag, octetsTag = 0x30, 0x02, 0x04
	if len(start) < 8 || start[0] != sequenceTag {
		return strings.HasPrefix(string(start), "openssh-key")
	}
	content := start[2:]
	if start[1] == 0x81 || start[1] == 0x82 {
		content = content[start[1]&3:]
	}
	return content[0] == integerTag && content[1] == 1 && content[2] <= 1 && (content[3] == sequenceTag || content[3] == integerTag || content[3] == octetsTag)
}
