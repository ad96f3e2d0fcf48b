package recordfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/r53plan/r53plan/changeset/recordfile"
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
	if diff := cmp.Diff(want, got, sdkFields, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

// A refusal is a text that must fail on the given line, with the given words.
type refusal struct {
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

func wantRefusals(t *testing.T, name string, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		t.Run(r.cause, func(t *testing.T) {
			sets, err := read(name, r.text)
			wantError(t, err, name, r.line, r.cause)
			if sets != nil {
				t.Errorf("got %d sets with the error", len(sets))
			}
		})
	}
}

// samples are one set in each format.
var samples = map[string]string{
	"a.json": `{"ResourceRecordSets": [
  {"Name": "www.example.com.", "Type": "TXT", "TTL": 300, "ResourceRecords": [{"Value": "\"café\""}]}
]}
`,
	"a.yaml": `# the site
ResourceRecordSets:
- Name: www.example.com.
  Type: TXT
  TTL: 300
  ResourceRecords:
  - Value: '"café"'
`,
	"b.YML":  "# flow\n[{Name: www.example.com., Type: TXT, TTL: 300, ResourceRecords: ['\"café\"']}]\n",
	"a.zone": "; note: the site\n$TTL 300\nwww TXT \"café\"\n",
}

func TestHowAFileIsSavedOrNamedDoesNotMatter(t *testing.T) {
	encode := func(order textunicode.Endianness, s string) string {
		out, err := textunicode.UTF16(order, textunicode.UseBOM).NewEncoder().String(s)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for name, text := range samples {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for how, saved := range map[string]string{
			"clean":            text,
			"BOM":              "\ufeff" + text,
			"CRLF":             crlf,
			"CR":               strings.ReplaceAll(text, "\n", "\r"),
			"no final newline": strings.TrimSpace(text),
			"blank lines":      "\n \n" + text + "\n\n",
			"UTF-16LE":         encode(textunicode.LittleEndian, crlf),
			"UTF-16BE":         encode(textunicode.BigEndian, text),
		} {
			t.Run(name+"/"+how, func(t *testing.T) {
				for _, name := range []string{name, "/dev/fd/63", "db.example.com", "zone.txt"} {
					wantSets(t, name, saved, plain("www.example.com.", "TXT", 300, `"café"`))
				}
			})
		}
	}
}

func TestRefusesEmptyAndDamagedText(t *testing.T) {
	for _, name := range []string{"a.json", "a.yaml", "a.zone"} {
		wantRefusals(t, name, []refusal{
			{"", 0, "holds no records"},
			{"\ufeff \r\n", 0, "holds no records"},
			{"[\n\"caf\xe9\"]", 2, "byte 5 of the line is invalid UTF-8"},
			{"\ufeff[\n\n\"\xe9\"]", 3, "invalid UTF-8"},
			{"\xff\xfe[\x00\x00\xd8]\x00", 1, "damaged character"},
			{"\n```\n[]\n```\n", 2, "Markdown code fence"},
			{"[\x00]\x00", 1, "UTF-16 with no byte-order mark"},
		})
	}
	wantRefusals(t, "stdin", []refusal{
		{"# nothing\n", 0, "holds no records"},
		{"---\n# nothing\n", 0, "holds no records"},
		{"; nothing\n", 0, "holds no records"},
		{"$ORIGIN example.com.\n$TTL 60\n", 0, "holds no records"},
	})
}

func TestNamesOtherFormats(t *testing.T) {
	wantRefusals(t, "stdin", []refusal{
		{`{"Comment": "x", "Changes": []}`, 1, "a change batch"},
		{`[{"Changes": []}]`, 1, "a change batch"},
		{"- Action: CREATE\n  ResourceRecordSet: {}\n", 1, "a change batch"},
		{"---\n? ''\n: - ttl: 60\n    type: A\n    value: 192.0.2.1\n", 2, "an octoDNS zone"},
		{"www:\n  type: A\n  values: [192.0.2.1]\n", 1, "an octoDNS zone"},
		{"Resources:\n  Www:\n    Type: AWS::Route53::RecordSet\n", 1, "a CloudFormation template"},
		{"# dns\nresource \"aws_route53_record\" \"www\" {\n}\n", 1, "a Terraform file"},
		{`{"version": 4, "terraform_version": "1.9.0"}`, 1, "a Terraform file"},
		{"D(\"example.com\", REG,\n  A(\"@\", \"192.0.2.1\"));\n", 1, "a DNSControl file"},
		{"apiVersion: externaldns.k8s.io/v1alpha1\n", 1, "a Kubernetes manifest"},
		{`{"HostedZones": []}`, 1, "a description of hosted zones"},
		{"RESOURCERECORDSETS\texample.com.\t300\tA\n", 1, "text or table output"},
		{"- ResourceRecordSets: []\n", 1, "a list of pages"},
		{`{"Name": "example.com."}`, 1, "put even a single record set in a list"},
	})
}

func TestReadFailures(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.json")
	_, err := recordfile.ReadFile(missing)
	if !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), missing) != 1 {
		t.Errorf("missing file: got %v", err)
	}

	broken := io.MultiReader(strings.NewReader(samples["a.zone"]), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := recordfile.Read(broken, "pipe"); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("broken pipe: got %v", err)
	}

	_, err = recordfile.Read(nil, "a\x1b[2J", nil)
	wantError(t, err, "a\x1b[2J", 0, `a\x1b[2J: the reader is nil`)
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestRefusesOver256MiB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 256<<20+1)); err != nil {
		t.Fatal(err)
	}
	_, err := recordfile.ReadFile(path)
	wantError(t, err, path, 0, "256 MiB")

	_, err = recordfile.Read(endlessSpaces{}, "stdin")
	wantError(t, err, "stdin", 0, "256 MiB")
}

func FuzzRead(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Add("- &a {Name: a, TTL: 1}\n- <<: [*a]\n")
	f.Add("$GENERATE 1-3 h${1,2,x} 1h IN TXT ( \"\\065$\" b )\n@ HTTPS 1 . alpn=\"h2\"\n CAA 0 issue \"a\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.json", "a.yaml", "stdin"} {
			sets, err := read(name, text)
			if err == nil {
				continue
			}
			if _, ok := errors.AsType[*recordfile.Error](err); !ok || sets != nil || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("%s: got %d sets and %q", name, len(sets), err)
			}
		}
	})
}
