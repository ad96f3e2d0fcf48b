package recordfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// maxGenerated bounds the records of all $GENERATE lines together.
const maxGenerated = 1 << 16

var (
	generateRange = regexp.MustCompile(`^(\d{1,9})-(\d{1,9})(?:/([1-9]\d{0,8}))?$`)
	// generateToken matches an escape, $$, or $ with or without braces.
	generateToken    = regexp.MustCompile(`\\.|\$\$|\$(\{[^}]*\}?)?`)
	generateModifier = regexp.MustCompile(`^\$(?:\{([-+]?\d{1,9})(?:,(\d{1,2})(?:,([doxX]))?)?\})?$`)
)

// generate adds a record for each number of a range such as 1-9 or 0-254/2.
// It takes a copy of f, because the next indented line continues the record
// before the $GENERATE.
func (z *zoneReader) generate(f zoneFile, line int, span string, template []string) error {
	m := generateRange.FindStringSubmatch(span)
	if m == nil || number(m[1]) > number(m[2]) {
		return fmt.Errorf("%.80q is not a $GENERATE range; write start-stop or start-stop/step, counting up", span)
	}
	start, stop, step := number(m[1]), number(m[2]), max(number(m[3]), 1)
	if z.generated += (stop-start)/step + 1; z.generated > maxGenerated {
		return fmt.Errorf("$GENERATE makes more than %d records in all", maxGenerated)
	}
	fields := make([]string, len(template))
	for n := start; n <= stop; n += step {
		for i, t := range template {
			var err error
			if fields[i], err = substitute(t, n); err != nil {
				return err
			}
			if z.bytesLeft -= int64(len(fields[i])); z.bytesLeft < 0 {
				return errTooLarge
			}
		}
		if err := z.record(&f, entry{line: line, fields: fields}); err != nil {
			return err
		}
	}
	return nil
}

// substitute puts n in place of each $ or ${offset,width,base}.
func substitute(template string, n int) (string, error) {
	var err error
	s := generateToken.ReplaceAllStringFunc(template, func(token string) string {
		switch {
		case token == "$$":
			return "$"
		case token[0] == '\\':
			return token
		}
		m := generateModifier.FindStringSubmatch(token)
		if m == nil || n+number(m[1]) < 0 {
			err = fmt.Errorf("%.80q is not ${offset,width,base} with a base of d, o, x or X and a result of 0 or more", token)
			return ""
		}
		return fmt.Sprintf("%0*"+cmp.Or(m[3], "d"), number(m[2]), n+number(m[1]))
	})
	return s, err
}

// number reads digits that a pattern has matched, or 0 for a part left out.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
