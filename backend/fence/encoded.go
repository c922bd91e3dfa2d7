package fence

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
)

// minEncodedLength is the shortest run of base64 or hex that is decoded.
const minEncodedLength = 24

// findEncoded masks each block of base64 or hex whose content is a private key, or text that holds a secret.
func (d *detector) findEncoded() {
	text, found := d.text, d.spans
	for offset := minEncodedLength - 1; offset < len(text); offset += minEncodedLength {
		// Every long run contains one of the probed offsets.
		if !encodedChars[text[offset]] {
			continue
		}
		start := encodedChars.runStart(text, offset)
		end := encodedChars.runEnd(text, offset)
		if byteAt(text, start-1) == '\\' { // the letter of an escape
			start++
		}
		for len(found) > 0 && found[0].end <= start {
			found = found[1:]
		}
		if isMasked := len(found) > 0 && found[0].start < end; end-start >= minEncodedLength && !isMasked {
			end = d.findInEncodedBlock(start, end)
		}
		offset = end
	}
}

// findInEncodedBlock decodes the block whose first line is text[start:lineEnd], and returns the offset up to which it has read.
func (d *detector) findInEncodedBlock(start, lineEnd int) int {
	decode := decodeBase64
	if hexChars.containsAll(d.text[start:lineEnd]) {
		decode = decodeHex
	}
	var buffer [minEncodedLength]byte
	head := decode(buffer[:0], d.text[start:start+minEncodedLength])
	isKey := isBinaryPrivateKey(head) && lineEnd-start >= minKeyLineLength
	if !isKey && !isText(head) {
		return lineEnd
	}
	end := findBlockEnd(d.text, start, lineEnd)
	if isKey {
		d.add(start, end, privateKeyLabel)
		return end
	}
	content := detector{anchors: d.anchors, isDecoded: true, text: string(decode(nil, strings.Join(strings.Fields(d.text[start:end]), "")))}
	if content.scan(); len(content.spans) > 0 {
		d.add(start, end, valueLabel)
	}
	return end
}

// findBlockEnd follows an encoding that is wrapped into lines of one width.
func findBlockEnd(text string, start, end int) int {
	for width := end - start; width >= minKeyLineLength && end-start == width && isLineEnd(text, end); {
		next := len(text) - len(strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n"), " \t"))
		nextEnd := encodedChars.runEnd(text, next)
		if nextEnd == next || nextEnd-next > width || !isLineEnd(text, skipPadding(text, nextEnd)) {
			break
		}
		start, end = next, nextEnd
	}
	return skipPadding(text, end)
}

// decodeBase64 and decodeHex return the bytes before the first error.

func decodeBase64(buffer []byte, text string) []byte {
	encoding := base64.RawStdEncoding
	if strings.IndexByte(text, '_') >= 0 || strings.IndexByte(text, '-') >= 0 {
		encoding = base64.RawURLEncoding
	}
	decoded, _ := encoding.AppendDecode(buffer, []byte(text))
	return decoded
}

func decodeHex(buffer []byte, text string) []byte {
	decoded, _ := hex.AppendDecode(buffer, []byte(text))
	return decoded
}

func isText(data []byte) bool {
	for _, c := range data {
		if c > '~' || c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return false
		}
	}
	return len(data) > 0
}

// findURLEncoded decodes the URL-encoded word around offset, and masks the secrets in it.
func (d *detector) findURLEncoded(offset int) {
	if d.isDecoded || offset < d.escapedEnd {
		return
	}
	start := unquotedChars.runStart(d.text, offset)
	d.escapedEnd = unquotedChars.runEnd(d.text, offset)
	decoded, err := url.PathUnescape(d.text[start:d.escapedEnd])
	if err != nil {
		return
	}
	content := detector{anchors: d.anchors, isDecoded: true, text: decoded}
	content.scan()
	encodedOffset, decodedOffset := start, 0
	advanceTo := func(target int) int {
		for ; decodedOffset < target; decodedOffset++ {
			if d.text[encodedOffset] == '%' {
				encodedOffset += 2
			}
			encodedOffset++
		}
		return encodedOffset
	}
	for _, found := range content.spans {
		d.add(advanceTo(found.start), advanceTo(found.end), found.mask)
	}
}
