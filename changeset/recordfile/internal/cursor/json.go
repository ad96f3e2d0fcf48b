package cursor

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
)

// JSON returns a cursor at the start of a JSON text, or its syntax error.
func JSON(text string) (Cursor, error) {
	data := []byte(text)
	if !json.Valid(data) {
		return nil, jsonSyntaxError(text, json.Unmarshal(data, new(json.RawMessage)))
	}
	return &jsonCursor{src: text}, nil
}

// ValidJSON is [JSON] for a text that the caller has checked with [json.Valid].
func ValidJSON(text string) Cursor { return &jsonCursor{src: text} }

func jsonSyntaxError(text string, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := max(int(syntax.Offset)-1, 0)
	line := diag.LineAt(text, at)
	before := strings.TrimSpace(text[:at])
	switch {
	case strings.Contains(err.Error(), "unexpected end"):
		return diag.AtLine(line, "the JSON ends early; the file may have been cut short")
	case strings.Contains(err.Error(), "after top-level value"):
		return diag.AtLine(line, "more data follows the end of the JSON; join the lists into one")
	case text[at] == '/' || text[at] == '#':
		return diag.AtLine(line, "invalid JSON: comments are not allowed; YAML has them")
	case (text[at] == ']' || text[at] == '}') && strings.HasSuffix(before, ","):
		return diag.AtLine(line, "invalid JSON: remove the comma before %q", text[at])
	}
	near, _, _ := strings.Cut(text[at:], "\n")
	return diag.AtLine(line, "invalid JSON at %.20q: %w", near, err)
}

// A jsonCursor walks text that json.Valid has passed, and so checks no syntax.
// Decoding with encoding/json would keep the last of two equal keys silently,
// and its Token method is several times slower than this.
type jsonCursor struct {
	src    string
	pos    int
	breaks int // line breaks before pos
}

// peek moves to the next token and returns its first byte.
func (c *jsonCursor) peek() byte {
	for ; ; c.pos++ {
		switch b := c.src[c.pos]; {
		case b == '\n':
			c.breaks++
		case b > ' ' && b != ',' && b != ':':
			return b
		}
	}
}

func (c *jsonCursor) Kind() Kind {
	switch c.peek() {
	case '{':
		return Object
	case '[':
		return List
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	}
	return Text
}

func (c *jsonCursor) Line() int {
	c.peek()
	return c.breaks + 1
}

// scalar consumes a scalar and returns its source.
func (c *jsonCursor) scalar() (raw string, escaped bool) {
	quoted := c.peek() == '"'
	rest := c.src[c.pos:]
	end := 1
	if quoted {
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				escaped = true
				end++
			}
		}
		end++
	} else {
		for end < len(rest) && rest[end] > ' ' && rest[end] != ',' && rest[end] != ']' && rest[end] != '}' {
			end++
		}
	}
	c.pos += end
	return rest[:end], escaped
}

func (c *jsonCursor) Text() (string, error) {
	raw, escaped := c.scalar()
	if !escaped {
		return strings.Trim(raw, `"`), nil
	}
	var s string
	if err := json.Unmarshal([]byte(raw), &s); err != nil {
		return "", err
	}
	if strings.Contains(s, "\ufffd") {
		return "", fmt.Errorf(`%.80s has a \u escape for a damaged character or half of a surrogate pair`, raw)
	}
	return s, nil
}

func (c *jsonCursor) Skip() {
	if k := c.Kind(); k != List && k != Object {
		c.scalar()
		return
	}
	for c.pos++; c.More(); {
		c.Skip() // json.Valid bounds the depth
	}
}

func (c *jsonCursor) Open() error {
	c.pos++
	return nil
}

func (c *jsonCursor) More() bool {
	if b := c.peek(); b != ']' && b != '}' {
		return true
	}
	c.pos++
	return false
}
