package recordfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A jsonEncoder writes a listing with the AWS CLI's indentation.
type jsonEncoder struct {
	one     *bytes.Buffer // the set at hand
	encoder *json.Encoder
}

const (
	jsonIndent    = "    "
	jsonSetIndent = jsonIndent + jsonIndent
)

func newJSONEncoder() jsonEncoder {
	one := new(bytes.Buffer)
	encoder := json.NewEncoder(one)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(jsonSetIndent, jsonIndent)
	return jsonEncoder{one, encoder}
}

func (jsonEncoder) begin(dst []byte) []byte {
	return append(dst, "{\n"+jsonIndent+`"ResourceRecordSets": [`...)
}

func (e jsonEncoder) set(dst []byte, _ normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	e.one.Reset()
	if err := e.encoder.Encode(rrset.ToJSON(s)); err != nil {
		return dst, err
	}
	encoded := strings.TrimSuffix(e.one.String(), "\n")
	if hasDamage(encoded) {
		return dst, errors.New("the set holds invalid UTF-8 or U+FFFD, which is refused in JSON as a damaged character")
	}
	dst = append(dst, "\n"+jsonSetIndent...)
	dst = appendPrintableJSON(dst, encoded)
	return append(dst, ','), nil
}

func (jsonEncoder) end(dst []byte, sets int) ([]byte, error) {
	if sets > 0 {
		dst = bytes.TrimSuffix(dst, []byte(","))
		dst = append(dst, "\n"+jsonIndent...)
	}
	return append(dst, "]\n}\n"...), nil
}

// hasDamage reports whether JSON holds U+FFFD, or the escape that encoding/json
// writes for invalid UTF-8.
func hasDamage(encoded string) bool {
	return strings.Contains(encoded, "\ufffd") || strings.Contains(strings.ReplaceAll(encoded, `\\`, ""), `\ufffd`)
}

// appendPrintableJSON escapes what encoding/json leaves raw though it does not
// print: DEL, the C1 controls and the bidirectional ones among them.
func appendPrintableJSON(dst []byte, encoded string) []byte {
	for _, r := range encoded {
		if r <= '~' || strconv.IsPrint(r) {
			dst = utf8.AppendRune(dst, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			dst = fmt.Appendf(dst, `\u%04x`, unit)
		}
	}
	return dst
}
