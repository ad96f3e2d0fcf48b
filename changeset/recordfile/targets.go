package recordfile

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A shape says what the fields of a type's value are, as far as files need to
// know. Package normalize has the whole grammar.
type shape struct {
	fields  int   // the fewest that a value has
	targets []int // domain names
	strings []int // text, which a zone file need not quote
	times   []int // seconds, which a zone file may give in units
	hex     bool  // the last field, which a zone file may break into words
}

var shapes = map[types.RRType]shape{
	types.RRTypeCname: {fields: 1, targets: []int{0}},
	types.RRTypeNs:    {fields: 1, targets: []int{0}},
	types.RRTypePtr:   {fields: 1, targets: []int{0}},
	types.RRTypeMx:    {fields: 2, targets: []int{1}},
	types.RRTypeSrv:   {fields: 4, targets: []int{3}},
	types.RRTypeSoa:   {fields: 7, targets: []int{0, 1}, times: []int{3, 4, 5, 6}},
	types.RRTypeNaptr: {fields: 6, targets: []int{5}, strings: []int{2, 3, 4}},
	types.RRTypeSvcb:  {fields: 2, targets: []int{1}},
	types.RRTypeHttps: {fields: 2, targets: []int{1}},
	types.RRTypeCaa:   {fields: 3, strings: []int{2}},
	types.RRTypeDs:    {fields: 4, hex: true},
	types.RRTypeTlsa:  {fields: 4, hex: true},
	types.RRTypeSshfp: {fields: 3, hex: true},
}

// completeTargets returns a valid value with each name that has no final dot
// replaced by what absolute makes of it. All other text stays as it is.
func completeTargets(rrType types.RRType, value string, absolute func(name string) (string, error)) (string, error) {
	// From the last, so that a replacement moves no field that is yet to be found.
	for _, index := range slices.Backward(shapes[rrType].targets) {
		start, end := targetSpan(rrType, value, index)
		if value[end-1] == '.' {
			continue
		}
		name, err := absolute(value[start:end])
		if err != nil {
			return "", err
		}
		value = value[:start] + name + value[end:]
	}
	return value, nil
}

// targetSpan locates the field at index in a valid value.
func targetSpan(rrType types.RRType, value string, index int) (start, end int) {
	for word := range strings.FieldsSeq(value) {
		start = end + strings.Index(value[end:], word)
		end = start + len(word)
		// NAPTR's target is its last word, after strings that may hold spaces.
		if index == 0 && rrType != types.RRTypeNaptr {
			break
		}
		index--
	}
	return start, end
}
