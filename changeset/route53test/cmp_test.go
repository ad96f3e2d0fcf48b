package route53test_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/route53test"
)

func TestCmpOptions(t *testing.T) {
	const elb, elbZone = "lb-1.us-east-1.elb.amazonaws.com", "Z35SXDOTRQ7X7K"
	a, b := host("a"), host("b")
	slow := host("a")
	slow.TTL = aws.Int64(3600)
	for _, c := range []struct {
		why   string
		x, y  []recordSet
		equal bool
	}{
		{"order and spelling", []recordSet{host("B"), host("*")}, []recordSet{host(`\052`), b}, true},
		{"value order", []recordSet{plain("a.com", "AAAA", "::1", "::2")}, []recordSet{plain("a.com.", "AAAA", "::2", "0::1")}, true},
		{"dualstack on A", []recordSet{alias("a.com", elb, elbZone)}, []recordSet{alias("a.com", "dualstack."+elb, elbZone)}, true},
		{"a repeated key in any order", []recordSet{a, slow}, []recordSet{slow, a}, true},
		{"nil and empty", nil, []recordSet{}, true},
		{"zero sets", []recordSet{{}}, []recordSet{{}}, true},
		{"TTL", []recordSet{a}, []recordSet{slow}, false},
		{"weight 0 is still weighted", []recordSet{a}, []recordSet{weighted(a, "")}, false},
		{"a set given twice", []recordSet{a, a}, []recordSet{a}, false},
		{"TXT case", []recordSet{plain("a.com", "TXT", `"a"`)}, []recordSet{plain("a.com", "TXT", `"A"`)}, false},
		{"unreadable values", []recordSet{plain("a..com", "A", "x")}, []recordSet{plain("a..com", "A", "y")}, false},
	} {
		if diff := cmp.Diff(c.x, c.y, route53test.CmpOptions()); (diff == "") != c.equal {
			t.Errorf("%s: want equal = %t, got diff %q", c.why, c.equal, diff)
		}
	}
}

func TestCmpOptionsOnOtherSDKTypes(t *testing.T) {
	opts := route53test.CmpOptions()
	want := batch(remove(host("a")), create(host("b")), types.Change{})
	same(t, cmp.Equal(want, batch(remove(host("A")), create(host("B")), types.Change{}), opts), true)
	same(t, cmp.Equal(want, batch(create(host("b")), remove(host("a")), types.Change{}), opts), false)
	f := newFixture(t)
	same(t, cmp.Equal(f.describe(), f.describe(), opts), true)
}

func TestCmpDiffShowsOnlyRealDifferences(t *testing.T) {
	diff := cmp.Diff(
		[]recordSet{host("b"), plain("A.example.com", "A", "192.0.2.9")},
		[]recordSet{host("a"), host("B")},
		route53test.CmpOptions())
	var marked []string
	for line := range strings.Lines(diff) {
		if line[0] == '-' || line[0] == '+' {
			marked = append(marked, line)
		}
	}
	if len(marked) != 2 || !strings.Contains(marked[0], "192.0.2.9") || !strings.Contains(marked[1], "192.0.2.1") {
		t.Errorf("got\n%s", diff)
	}
}
