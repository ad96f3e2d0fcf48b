package zonefile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
)

var (
	generateRange = regexp.MustCompile(`^(\d{1,9})-(\d{1,9})(?:/([1-9]\d{0,8}))?$`)
	// generateToken matches $ with or without braces, $$, an escape, or plain text.
	generateToken    = regexp.MustCompile(`\\.|\$\$|\$(\{[^}]*\}?)?|[^\\$]+`)
	generateModifier = regexp.MustCompile(`^\$(?:\{([-+]?\d{1,9})(?:,(\d{1,2})(?:,([doxX]))?)?\})?$`)

	errGeneratesTooMuch = diag.Fatalf("$GENERATE makes more than %d records or %d MiB in all", maxGenerated, maxGeneratedBytes>>20)
)

const (
	maxTemplate       = 4096    // bytes, of one $GENERATE line
	maxGenerated      = 1 << 16 // records, of all $GENERATE lines together
	maxGeneratedBytes = 16 << 20
)

// A template is one field of a $GENERATE line.
type template []piece

// A piece is plain text or, if it has a format, the counter plus an offset.
type piece struct {
	text   string
	format string
	offset int
}

// generate adds a record for each number of a range such as 1-9 or 0-254/2.
// It takes a copy of f, because the next indented line continues the record
// before the $GENERATE.
func (z *reader) generate(f fileState, e entry) error {
	span, fields := e.fields[1], e.fields[2:]
	m := generateRange.FindStringSubmatch(span)
	if m == nil || number(m[1]) > number(m[2]) {
		return fmt.Errorf("%.80q is not a $GENERATE range; write start-stop or start-stop/step, counting up", span)
	}
	start, stop, step := number(m[1]), number(m[2]), max(number(m[3]), 1)
	templates, err := parseTemplates(fields, start)
	if err != nil {
		return err
	}

	// No record is longer than the last, and none costs less than its template.
	count := (stop-start)/step + 1
	longest := max(len(strings.Join(expand(templates, stop), " ")), len(strings.Join(fields, " ")))
	if count > maxGenerated-z.generated || longest > (maxGeneratedBytes-z.generatedBytes)/count {
		return errGeneratesTooMuch
	}
	z.generated += count
	z.generatedBytes += count * longest

	// The first record with an error stands for the others.
	known := z.errs.Len()
	for n := start; n <= stop && z.errs.Len() == known && !z.errs.Stopped(); n += step {
		generated := entry{line: e.line, fields: expand(templates, n), adjacentComment: e.adjacentComment}
		z.note(&f, e.line, z.readRecord(&f, generated))
	}
	return nil
}

// parseTemplates reads fields in which $ or ${offset,width,base} is the counter.
func parseTemplates(fields []string, start int) ([]template, error) {
	if len(strings.Join(fields, " ")) > maxTemplate {
		return nil, fmt.Errorf("the $GENERATE line is over the limit of %d bytes", maxTemplate)
	}
	templates := make([]template, len(fields))
	for i, field := range fields {
		for _, token := range generateToken.FindAllString(field, -1) {
			p, err := parsePiece(token, start)
			if err != nil {
				return nil, err
			}
			templates[i] = append(templates[i], p)
		}
	}
	return templates, nil
}

func parsePiece(token string, start int) (piece, error) {
	switch {
	case token == "$$":
		return piece{text: "$"}, nil
	case token[0] != '$':
		return piece{text: token}, nil
	}
	m := generateModifier.FindStringSubmatch(token)
	if m == nil || start+number(m[1]) < 0 {
		return piece{}, fmt.Errorf("%.80q is not ${offset,width,base} with a base of d, o, x or X and a result of 0 or more", token)
	}
	return piece{format: "%0" + m[2] + cmp.Or(m[3], "d"), offset: number(m[1])}, nil
}

// expand returns the fields of the record for the number n.
func expand(templates []template, n int) []string {
	fields := make([]string, len(templates))
	var field []byte
	for i, t := range templates {
		field = field[:0]
		for _, p := range t {
			field = append(field, p.text...)
			if p.format != "" {
				field = fmt.Appendf(field, p.format, n+p.offset)
			}
		}
		fields[i] = string(field)
	}
	return fields
}

// number reads digits that a pattern has matched, or 0 for a part left out.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
