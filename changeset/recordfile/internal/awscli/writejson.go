package awscli

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A JSONEncoder writes record sets as the AWS CLI prints them.
type JSONEncoder struct {
	one     *bytes.Buffer // the record set that is being written
	encoder *json.Encoder
	partial bool
}

const (
	jsonIndent    = "    "
	jsonSetIndent = jsonIndent + jsonIndent
)

// NewJSONEncoder returns an encoder for one file, which may be a partial export.
func NewJSONEncoder(partial bool) JSONEncoder {
	one := new(bytes.Buffer)
	encoder := json.NewEncoder(one)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(jsonSetIndent, jsonIndent)
	return JSONEncoder{one, encoder, partial}
}

// Begin appends what comes before the record sets.
func (e JSONEncoder) Begin(dst []byte) []byte {
	dst = append(dst, "{\n"...)
	if e.partial {
		dst = append(dst, jsonIndent+`"PartialExport": true,`+"\n"...)
	}
	return append(dst, jsonIndent+`"ResourceRecordSets": [`...)
}

// Set appends a record set as it is given.
func (e JSONEncoder) Set(dst []byte, _ normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	e.one.Reset()
	if err := e.encoder.Encode(rrset.ToJSON(s)); err != nil {
		return dst, err
	}
	encoded := bytes.TrimSuffix(e.one.Bytes(), []byte("\n"))
	if hasDamage(encoded) {
		return dst, errors.New("the record set holds invalid UTF-8 or U+FFFD, which is rejected in JSON as a damaged character")
	}
	dst = append(dst, "\n"+jsonSetIndent...)
	dst = append(dst, text.EscapeJSON(encoded)...)
	return append(dst, ','), nil
}

// End appends what comes after the given number of record sets.
func (JSONEncoder) End(dst []byte, sets int) ([]byte, error) {
	if sets > 0 {
		dst = bytes.TrimSuffix(dst, []byte(","))
		dst = append(dst, "\n"+jsonIndent...)
	}
	return append(dst, "]\n}\n"...), nil
}

// hasDamage reports whether JSON holds U+FFFD, or the escape that encoding/json
// writes for invalid UTF-8.
func hasDamage(encoded []byte) bool {
	escape := []byte(`\ufffd`)
	if bytes.Contains(encoded, escape) {
		encoded = bytes.ReplaceAll(encoded, []byte(`\\`), nil) // an escaped backslash starts no escape
	}
	return bytes.Contains(encoded, escape) || bytes.Contains(encoded, []byte("\ufffd"))
}
