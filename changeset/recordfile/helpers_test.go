package recordfile_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

type set = types.ResourceRecordSet

func plain(name string, rrType types.RRType, ttl int64, values ...string) set {
	s := set{Name: &name, Type: rrType, TTL: &ttl}
	for _, v := range values {
		s.ResourceRecords = append(s.ResourceRecords, types.ResourceRecord{Value: &v})
	}
	return s
}

func read(name, text string) ([]set, error) {
	return recordfile.Read(strings.NewReader(text), name, recordfile.Origin("example.com"))
}

var sdkFields = cmpopts.IgnoreUnexported(set{}, types.ResourceRecord{}, types.AliasTarget{}, types.GeoLocation{},
	types.GeoProximityLocation{}, types.Coordinates{}, types.CidrRoutingConfig{}, types.AZAffinity{})

func wantSets(t *testing.T, name, text string, want ...set) {
	t.Helper()
	got, err := read(name, text)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(want, got, sdkFields, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

// A rejection is a text that must fail on the given line, with the given words.
type rejection struct {
	text  string
	line  int
	cause string
}

func wantError(t *testing.T, err error, file string, line int, cause string) {
	t.Helper()
	e, ok := errors.AsType[*recordfile.Error](err)
	if !ok || e.File != file || e.Line != line || !strings.Contains(e.Error(), cause) {
		t.Errorf("got %v\nwant %s:%d and %q", err, file, line, cause)
	}
}

func wantRejections(t *testing.T, name string, rejections []rejection) {
	t.Helper()
	for _, r := range rejections {
		t.Run(r.cause, func(t *testing.T) {
			sets, err := read(name, r.text)
			wantError(t, err, name, r.line, r.cause)
			if sets != nil {
				t.Errorf("got %d sets with the error", len(sets))
			}
		})
	}
}

// faults returns each fault that err holds.
func faults(t *testing.T, err error) []*recordfile.Error {
	t.Helper()
	if err == nil {
		return nil
	}
	errs := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		errs = joined.Unwrap()
	}
	var all []*recordfile.Error
	for _, err := range errs {
		e, ok := errors.AsType[*recordfile.Error](err)
		if !ok {
			t.Fatalf("not an *Error: %v", err)
		}
		all = append(all, e)
	}
	return all
}

func wantOnlyError(t *testing.T, err error, file string, line int, cause string) {
	t.Helper()
	wantError(t, err, file, line, cause)
	if len(faults(t, err)) > 1 {
		t.Errorf("want one fault, got\n%v", err)
	}
}

func load(t *testing.T, name, text string, opts ...recordfile.Option) *recordfile.File {
	t.Helper()
	f, err := recordfile.Load(strings.NewReader(text), name, append(opts, recordfile.Origin("example.com"))...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// lines shows each set as "name TTL type value | value".
func lines(sets []set) []string {
	var shown []string
	for _, s := range sets {
		data := strings.Join(rrset.Values(&s), " | ")
		if s.AliasTarget != nil {
			data = "alias " + *s.AliasTarget.DNSName
		}
		shown = append(shown, fmt.Sprintf("%s %s %s %s", *s.Name, cmp.Or(rrset.Number(s.TTL), "-"), s.Type, data))
	}
	return shown
}

func wantLines(t *testing.T, name, text string, want ...string) {
	t.Helper()
	if diff := gocmp.Diff(want, lines(load(t, name, text).Sets)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var (
	testZone = changeset.Zone{Name: zt.Name, ID: "/hostedzone/" + zt.ID}
	formats  = []recordfile.Format{recordfile.YAML, recordfile.JSON, recordfile.ZoneFile}
)

func written(t testing.TB, format recordfile.Format, sets ...set) string {
	t.Helper()
	var out strings.Builder
	if err := recordfile.Write(&out, format, testZone, sets, recordfile.KnownVisibility); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
