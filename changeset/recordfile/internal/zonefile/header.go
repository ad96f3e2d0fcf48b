package zonefile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/miekg/dns"
)

// A header is what a record has between its owner and its data.
type header struct {
	ttl      *int64 // nil if it gives none
	hasClass bool
	rrType   types.RRType
}

var (
	route53Types = types.RRType("").Values()
	errNotAType  = errors.New("is not a TTL, a class or a record type")
)

// parseHeader reads a TTL and a class, both optional and in either order, and
// then the type. It returns the fields after them.
func parseHeader(fields []string) (header, []string, error) {
	var h header
	for i, field := range fields {
		word := strings.ToUpper(field)
		switch {
		case word == "IN":
			h.hasClass = true
		case isDigit(word[0]) && h.ttl == nil:
			ttl, err := parseTTL(field)
			if err != nil {
				return h, nil, err
			}
			h.ttl = &ttl
		case slices.Contains(route53Types, types.RRType(word)):
			h.rrType = types.RRType(word)
			return h, fields[i+1:], nil
		case agingStamp.MatchString(word): // when Windows last saw a dynamic record
		default:
			return h, nil, notAType(field)
		}
	}
	return h, nil, errors.New("the record has no type; the file may have been cut short")
}

func notAType(field string) error {
	word := strings.ToUpper(field)
	if err := checkExtension(word); err != nil {
		return err
	}
	switch {
	case dns.StringToClass[word] != 0 || strings.HasPrefix(word, "CLASS"):
		return fmt.Errorf("the class is %.80q, and Route 53 has only IN", field)
	case dns.StringToType[word] != 0 || strings.HasPrefix(word, "TYPE"):
		return fmt.Errorf("the record type %.80q is not one that Route 53 has", field)
	}
	return fmt.Errorf("%.80q %w", field, errNotAType)
}

// parseTTL reads seconds, or BIND's units as in 1h30m.
func parseTTL(s string) (int64, error) {
	if n, err := strconv.ParseUint(s, 10, 32); err == nil {
		return int64(n), nil
	}
	// The dns package reads units only as part of a record, and lets a very
	// long number wrap round.
	if isDigit(s[0]) && len(s) <= 14 {
		if rr, err := dns.NewRR(". " + s + " NS ."); err == nil && rr != nil {
			return int64(rr.Header().Ttl), nil
		}
	}
	return 0, fmt.Errorf("%.80q is not a TTL; write seconds, or units as in 1h30m", s)
}

// A defaultTTL is the TTL of a record that gives none.
type defaultTTL struct {
	ttl   *int64 // nil until one is known
	fixed bool   // until then the last TTL given carries on (RFC 1035)
}

// afterSOA returns the default once an SOA has been read. Like BIND, it takes
// the minimum if nothing has given a TTL yet. Windows always does.
func (d defaultTTL) afterSOA(h header, minimum int64, windows bool) defaultTTL {
	if d.ttl == nil && h.ttl == nil || windows && !d.fixed {
		return defaultTTL{&minimum, true}
	}
	return d
}

// after returns the default once a record has been read.
func (d defaultTTL) after(h header) defaultTTL {
	if d.fixed || h.ttl == nil {
		return d
	}
	return defaultTTL{ttl: h.ttl}
}
