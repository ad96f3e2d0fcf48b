package recordfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/miekg/dns"
)

const (
	maxIncludeDepth = 8
	maxIncludes     = 1000
)

// A zoneReader gathers the records of a zone file and its includes into sets.
type zoneReader struct {
	allowInclude bool

	ttl      *int64 // for a record that gives none
	ttlFixed bool   // by $TTL; until then the last TTL given carries on (RFC 1035)

	bytesLeft int64 // for $INCLUDE and $GENERATE to add
	includes  int
	generated int

	sets  []types.ResourceRecordSet
	index map[setKey]setPlace
}

type setKey struct {
	name   string // from foldName
	rrType types.RRType
}

// A setPlace is a set's index in sets, and where its first record is.
type setPlace struct {
	index int
	file  string
	line  int
}

// A zoneFile is the state that an included file does not pass back.
type zoneFile struct {
	name   string
	depth  int
	origin string // absolute, or empty if there is none
	owner  string // of the previous record
}

func readZone(text, name string, o options) ([]types.ResourceRecordSet, error) {
	z := &zoneReader{allowInclude: o.include, bytesLeft: maxBytes - int64(len(text)), index: map[setKey]setPlace{}}
	f := &zoneFile{name: name}
	if origin := strings.TrimSpace(o.origin); origin != "" {
		f.origin = dns.Fqdn(decimalEscapes(origin))
		if _, ok := dns.IsDomainName(f.origin); !ok {
			return nil, fmt.Errorf("the origin %.80q is not a domain name", o.origin)
		}
	}
	switch err := z.file(f, text); {
	case err != nil && len(z.sets) == 0:
		return nil, withLookalike(text, err)
	case err != nil:
		return nil, err
	case len(z.sets) == 0:
		return nil, errEmpty
	}
	return z.sets, nil
}

func (z *zoneReader) file(f *zoneFile, text string) error {
	s := zoneScanner{rest: text, line: 1}
	e, err := s.next(nil)
	if err == nil && len(e.fields) == 0 {
		return errEmpty
	}
	for ; err == nil && len(e.fields) > 0; e, err = s.next(e.fields) {
		if err := z.entry(f, e); err != nil {
			return located(e.line, err)
		}
	}
	return err
}

func (z *zoneReader) entry(f *zoneFile, e entry) (err error) {
	first, args := e.fields[0], e.fields[1:]
	if first[0] == '#' || strings.HasPrefix(first, "//") {
		return errors.New("comments in a zone file start with a semicolon")
	}
	if first[0] != '$' {
		return z.record(f, e)
	}
	switch directive := strings.ToUpper(first); {
	case directive == "$ORIGIN" && len(args) == 1:
		f.origin, err = absolute(args[0], f.origin)
	case directive == "$TTL" && len(args) == 1:
		z.ttl, err = parseTTL(args[0])
		z.ttlFixed = true
	case directive == "$INCLUDE" && (len(args) == 1 || len(args) == 2):
		err = z.include(f, args)
	case directive == "$GENERATE" && len(args) >= 4:
		err = z.generate(*f, e.line, args[0], args[1:])
	default:
		err = fmt.Errorf("%.80q is not one of $ORIGIN name, $TTL time, $INCLUDE file [origin] and $GENERATE range name type data",
			strings.Join(e.fields, " "))
	}
	return err
}

func (z *zoneReader) include(from *zoneFile, args []string) (err error) {
	if !z.allowInclude {
		return errors.New("$INCLUDE is not allowed; for trusted files, use the AllowInclude option")
	}
	if z.includes++; z.includes > maxIncludes || from.depth == maxIncludeDepth {
		return fmt.Errorf("$INCLUDE goes more than %d deep or reads more than %d files; does a file include itself?", maxIncludeDepth, maxIncludes)
	}
	f := &zoneFile{name: strings.Trim(args[0], `"`), depth: from.depth + 1, origin: from.origin}
	if !filepath.IsAbs(f.name) {
		f.name = filepath.Join(filepath.Dir(from.name), f.name)
	}
	if len(args) == 2 {
		if f.origin, err = absolute(args[1], from.origin); err != nil {
			return err
		}
	}
	r, err := os.Open(f.name)
	if err != nil {
		return fmt.Errorf("$INCLUDE: %w", err)
	}
	defer r.Close()
	text, err := readText(r, z.bytesLeft)
	if err == nil {
		z.bytesLeft = max(z.bytesLeft-int64(len(text)), 0)
		err = z.file(f, text)
	}
	if err != nil {
		return inFile(f.name, err)
	}
	return nil
}

func (z *zoneReader) record(f *zoneFile, e entry) (err error) {
	fields := e.fields
	if !e.indented {
		if f.owner, err = absolute(fields[0], f.origin); err != nil {
			return err
		}
		fields = fields[1:]
	} else if f.owner == "" {
		return errors.New("the line is indented, so it takes the name of the record before it, but there is none")
	}
	ttl, rrType, data, err := parseHeader(fields)
	if err != nil {
		if e.indented && errors.Is(err, errNotAType) {
			return fmt.Errorf("%w; if it is the record's name, remove the space before it", err)
		}
		return err
	}
	if ttl == nil && z.ttl != nil {
		ttl = new(*z.ttl)
	} else if !z.ttlFixed {
		z.ttl = ttl
	}
	value, err := recordValue(rrType, data, f.origin)
	if err != nil {
		return err
	}
	return z.add(f, e.line, rrType, ttl, value)
}

// add puts a value in the set of the current owner, wherever that set began.
func (z *zoneReader) add(f *zoneFile, line int, rrType types.RRType, ttl *int64, value string) error {
	key := setKey{foldName(f.owner), rrType}
	first, ok := z.index[key]
	if !ok {
		first = setPlace{len(z.sets), f.name, line}
		z.index[key] = first
		*extend(&z.sets) = types.ResourceRecordSet{Name: new(octalName(f.owner)), Type: rrType, TTL: ttl}
	}
	set := &z.sets[first.index]
	if (ttl == nil) != (set.TTL == nil) || ttl != nil && *ttl != *set.TTL {
		return fmt.Errorf("%s %s has %s here and %s at %s:%d; Route 53 keeps one TTL for a name and type",
			*set.Name, rrType, describeTTL(ttl), describeTTL(set.TTL), first.file, first.line)
	}
	set.ResourceRecords = append(set.ResourceRecords, types.ResourceRecord{Value: &value})
	return nil
}

func describeTTL(ttl *int64) string {
	if ttl == nil {
		return "no TTL"
	}
	return fmt.Sprint("TTL ", *ttl)
}

var (
	route53Types = types.RRType("").Values()
	errNotAType  = errors.New("is not a TTL, a class or a record type")
)

// parseHeader reads a TTL and a class, both optional and in either order, and
// then the type.
func parseHeader(fields []string) (ttl *int64, rrType types.RRType, data []string, err error) {
	for i, field := range fields {
		switch word := strings.ToUpper(field); {
		case word == "IN":
		case slices.Contains(route53Types, types.RRType(word)):
			return ttl, types.RRType(word), fields[i+1:], nil
		case isDigit(word[0]) && ttl == nil:
			ttl, err = parseTTL(field)
		case isAlias(word):
			err = errAlias
		case dns.StringToClass[word] != 0 || strings.HasPrefix(word, "CLASS"):
			err = fmt.Errorf("the class is %.80q, and Route 53 has only IN", field)
		case dns.StringToType[word] != 0 || strings.HasPrefix(word, "TYPE"):
			err = fmt.Errorf("the record type %.80q is not one that Route 53 has", field)
		default:
			err = fmt.Errorf("%.80q %w", field, errNotAType)
		}
		if err != nil {
			return nil, "", nil, err
		}
	}
	return nil, "", nil, errors.New("the record has no type; the file may have been cut short")
}

// parseTTL reads seconds, or BIND's units as in 1h30m.
func parseTTL(s string) (*int64, error) {
	if n, err := strconv.ParseUint(s, 10, 32); err == nil {
		return new(int64(n)), nil
	}
	// The dns package reads units only as part of a record, and lets a very
	// long number wrap round.
	if isDigit(s[0]) && len(s) <= 14 {
		if rr, err := dns.NewRR(". " + s + " NS ."); err == nil && rr != nil {
			return new(int64(rr.Header().Ttl)), nil
		}
	}
	return nil, fmt.Errorf("%.80q is not a TTL; write seconds, or units as in 1h30m", s)
}
