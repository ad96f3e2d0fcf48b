package recordfile_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func trafficPolicySet() set {
	return set{Name: new("flow.example.com."), Type: "A", TrafficPolicyInstanceId: new(zt.HealthCheck)}
}

func TestWrittenText(t *testing.T) {
	sets := []set{
		plain(`\052.b.example.com.`, "TXT", 1, `"it's caf\303\251"`),
		plain("b-2.example.com.", "CNAME", 0, "Host.example.net"),
		plain("b.example.com.", "A", 60, "192.0.2.2", "192.0.2.1"),
		plain("example.com.example.com.", "AAAA", 60, "2001:DB8::1"),
		plain(`\100.example.com.`, "MX", 60, "0 ."),
		plain("example.com.", "NS", 60, "ns.example.net."),
		plain("example.com.", "A", 60, "192.0.2.3"),
	}
	for _, tt := range []struct {
		format recordfile.Format
		sets   []set
		want   string
	}{
		{recordfile.YAML, sets, `# r53plan export: incomplete without its "end of export" line
# Hosted zone: public
Origin: example.com.
ResourceRecordSets:
- Name: '@'
  Type: NS
  TTL: 60
  ResourceRecords: [ns.example.net.]
- Name: '@'
  Type: A
  TTL: 60
  ResourceRecords: [192.0.2.3]
- Name: '\100'
  Type: MX
  TTL: 60
  ResourceRecords: [0 .]
- Name: b
  Type: A
  TTL: 60
  ResourceRecords:
  - 192.0.2.1
  - 192.0.2.2
- Name: '*.b'
  Type: TXT
  TTL: 1
  ResourceRecords: ['"it''s caf\303\251"']
- Name: b-2
  Type: CNAME
  TTL: 0
  ResourceRecords: [host.example.net.]
- Name: example.com.example.com.
  Type: AAAA
  TTL: 60
  ResourceRecords: ['2001:db8::1']
# end of export
`},
		{recordfile.ZoneFile, sets, `; r53plan export: incomplete without its "end of export" line
; Hosted zone: public
$ORIGIN example.com.
example.com.	60	IN	NS	ns.example.net.
example.com.	60	IN	A	192.0.2.3
\064.example.com.	60	IN	MX	0 .
b.example.com.	60	IN	A	192.0.2.1
b.example.com.	60	IN	A	192.0.2.2
*.b.example.com.	1	IN	TXT	"it's caf\195\169"
b-2.example.com.	0	IN	CNAME	host.example.net.
example.com.example.com.	60	IN	AAAA	2001:db8::1
; end of export
`},
		{recordfile.JSON, []set{zt.Weighted(sets[1], "<\u202e\u0085é>", 0)}, `{
    "ResourceRecordSets": [
        {
            "Name": "b-2.example.com.",
            "Type": "CNAME",
            "SetIdentifier": "<\u202e\u0085é>",
            "Weight": 0,
            "TTL": 0,
            "ResourceRecords": [
                {
                    "Value": "Host.example.net"
                }
            ]
        }
    ]
}
`},
		{recordfile.JSON, nil, "{\n    \"ResourceRecordSets\": []\n}\n"},
		{recordfile.YAML, nil, `# r53plan export: incomplete without its "end of export" line
# Hosted zone: public
Origin: example.com.
ResourceRecordSets:
  []
# end of export
`},
	} {
		if diff := cmp.Diff(tt.want, written(t, tt.format, tt.sets...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.format, diff)
		}
	}
}

func TestWriteRejections(t *testing.T) {
	a := zt.A("a", 1)
	for _, tt := range []struct {
		format recordfile.Format
		zone   changeset.Zone
		sets   []set
		want   string
	}{
		{"xml", testZone, nil, `the format "xml" is not yaml, json or zone`},
		{recordfile.YAML, changeset.Zone{}, nil, "the zone's name '' is empty"},
		{recordfile.YAML, changeset.Zone{Name: zt.Name}, []set{zt.Alias("b", "A", "a")}, "b.example.com. A: the alias may point within the zone"},
		{recordfile.YAML, testZone, []set{zt.Weighted(a, "\xff", 1)}, "invalid UTF-8"},
		{recordfile.JSON, testZone, []set{zt.Weighted(a, "\xff", 1)}, "invalid UTF-8"},
		{recordfile.JSON, testZone, []set{zt.A("a.example.org.", 1)}, "outside the zone"},
		{recordfile.JSON, testZone, []set{{}}, "is empty"},
		{recordfile.JSON, testZone, []set{a, a}, "given twice"},
		{recordfile.JSON, testZone, make([]set, 250_001), "limit of 250000"},
		{recordfile.YAML, testZone, []set{zt.Plain("a", "TXT", strings.Repeat(",", 1_500_000))}, "limit of 1500000"},
		{recordfile.ZoneFile, testZone, nil, "cannot be empty"},
		{recordfile.ZoneFile, testZone, []set{a, zt.Alias("b", "A", "a")}, "b.example.com. A: a zone file cannot hold an alias"},
		{recordfile.ZoneFile, testZone, []set{zt.Weighted(a, "x", 0), zt.Weighted(a, "y", 0)}, "a.example.com. A 'y': a zone file cannot hold a routing policy"},
		{recordfile.ZoneFile, testZone, []set{zt.With(a, func(s *set) { s.HealthCheckId = new("h") })}, "a health check"},
		{recordfile.ZoneFile, testZone, []set{trafficPolicySet()}, "a traffic policy's record set"},
		{recordfile.ZoneFile, testZone, []set{zt.With(a, func(s *set) { s.AliasTarget = &types.AliasTarget{DNSName: new("b")} })}, "all the fields"},
		{recordfile.ZoneFile, testZone, []set{zt.With(a, func(s *set) { s.TTL = nil })}, "no valid TTL"},
		{recordfile.ZoneFile, testZone, []set{zt.Plain("a", "A")}, "no values"},
		{recordfile.ZoneFile, testZone, []set{zt.Plain("a", "NEW", "x")}, "an unknown type"},
		{recordfile.ZoneFile, testZone, []set{zt.Plain("a", "A", "192.0.2.1\nb A 192.0.2.2")}, "too many fields"},
		{recordfile.ZoneFile, testZone, zt.Hosts("h%d.example.org.", 60, 1), "10 more record sets cannot be written"},
	} {
		var out strings.Builder
		err := recordfile.Write(&out, tt.format, tt.zone, tt.sets)
		if err == nil || !strings.Contains(err.Error(), tt.want) || out.Len() > 0 {
			t.Errorf("want %q and no output, got %v and %d bytes", tt.want, err, out.Len())
		}
	}
}

func TestWriteReturnsTheWritersError(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := recordfile.Write(w, recordfile.YAML, testZone, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestBackupMovesToAnotherAccount(t *testing.T) {
	records := []set{zt.A("a", 1), zt.Alias("b", "A", "a"), zt.Alias("lb", "A", zt.Balancer)}
	backup := load(t, "stdin", written(t, recordfile.YAML, append(zt.Apex(), records...)...)).Sets

	moved := changeset.Zone{Name: zt.Name, ID: "ZMOVED"}
	apex := zt.Apex()
	for _, s := range apex {
		s.ResourceRecords[0].Value = new("other-" + *s.ResourceRecords[0].Value)
	}
	plan, err := changeset.Diff(moved, apex, backup)
	if err != nil {
		t.Fatal(err)
	}
	var created []set
	for _, c := range plan.Batches()[0].Changes {
		created = append(created, *c.ResourceRecordSet)
	}
	records[1].AliasTarget.HostedZoneId = &moved.ID
	if differences := zt.Differences(created, records); len(differences) > 0 {
		t.Errorf("want the records with the new zone's ID, and its own NS and SOA left alone: %v", differences)
	}

	// JSON keeps the old zone's ID, which must not reach the new zone.
	listing := load(t, "stdin", written(t, recordfile.JSON, records[0], zt.Alias("b", "A", "a"))).Sets
	if _, err := changeset.Diff(moved, apex, listing); err == nil || !strings.Contains(err.Error(), "b.example.com.") {
		t.Errorf("JSON in the new zone: got %v", err)
	}
}

func TestTrafficPolicySetsAreNeverLostInSilence(t *testing.T) {
	current := append(zt.Apex(), trafficPolicySet())
	for _, format := range []recordfile.Format{recordfile.YAML, recordfile.JSON} {
		backup := load(t, "stdin", written(t, format, current...)).Sets
		if plan, err := changeset.Diff(testZone, current, backup); err != nil || plan.Len() > 0 {
			t.Errorf("%s, in the same zone: got %v, %v", format, plan, err)
		}
		if _, err := changeset.Diff(testZone, zt.Apex(), backup); err == nil || !strings.Contains(err.Error(), "flow.example.com.") {
			t.Errorf("%s, in a zone without the instance: got %v", format, err)
		}
	}
}
