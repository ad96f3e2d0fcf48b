package strictzone_test

import (
	"go/build"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

func TestImportsNothingFromThisModule(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.Contains(path, "/r53plan") {
			t.Errorf("the judge imports %s", path)
		}
	}
}

func wantSets(t *testing.T, got []types.ResourceRecordSet, want ...set) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(g types.ResourceRecordSet, w set) bool { return reflect.DeepEqual(set(g), w) }) {
		t.Errorf("the %d listed sets are not the %d expected", len(got), len(want))
	}
}

func TestListing(t *testing.T) {
	z := seeded(t)
	txt, one, two := plain("a", "TXT", `"x""y"`), a("a").weight("1", 1), a("a").weight("2", 1)
	mustApply(t, z, create(a("B.a"), txt, two, one, a("a-b"), a("*"), a("@"), alias(`x\056@`, "*")))
	t.Run("list-order, name-escape-out, alias-name-form", func(t *testing.T) {
		wantSets(t, z.Sets(), a("@"), a(`\052`), a("a-b"), one, two, txt, a("b.a"), alias(`x\056\100`, `\052`))
	})
	t.Run("list-start", func(t *testing.T) {
		wantSets(t, z.List(strictzone.Group{Name: fqdn("a"), Type: "A"}, "2", 2), two, txt)
		wantSets(t, z.List(strictzone.Group{Name: fqdn("a.a"), Type: "TXT"}, "", 1), a("b.a"))
		wantSets(t, z.List(strictzone.Group{Name: "net."}, "", 1))
	})
}

func TestOrderSurvivesManyChanges(t *testing.T) {
	z, random := seeded(t), rand.New(rand.NewPCG(1, 2))
	hosts := times(3000, func(i int) set { return a(strconv.Itoa(10000 + i)) })
	for _, i := range random.Perm(len(hosts)) {
		mustApply(t, z, create(hosts[i]))
	}
	wantSets(t, z.Sets(), hosts...)
	mustApply(t, z, remove(hosts[1000:2000]...))
	wantSets(t, z.List(strictzone.Group{Name: *hosts[1500].Name}, "", 2000), hosts[2000:]...)
}

func TestValueEquivalentNoop(t *testing.T) {
	for why, c := range map[string]struct {
		old, next set
		kept      bool
	}{
		"final dot":     {plain("a", "MX", "1 b.net"), plain("a", "MX", "1 b.net."), true},
		"IPv6 spelling": {plain("a", "AAAA", "0:0::1"), plain("a", "AAAA", "::1"), true},
		"order":         {plain("a", "TXT", `"x"`, `"y"`), plain("a", "TXT", `"y"`, `"x"`), true},
		"with a TTL":    {plain("a", "MX", "1 b.net"), plain("a", "MX", "1 b.net.").ttl(1), false},
		"dot in text":   {plain("a", "TXT", `"x"`), plain("a", "TXT", `"x."`), false},
		"spacing":       {plain("a", "TXT", `"x" "y"`), plain("a", "TXT", `"x""y"`), false},
	} {
		t.Run(why, func(t *testing.T) {
			want := c.next
			if c.kept {
				want = c.old
			}
			for _, batch := range []changes{upsert(c.next), remove(c.old).then(create(c.next))} {
				z := seeded(t, c.old)
				mustApply(t, z, batch)
				wantSets(t, z.Sets(), want)
			}
		})
	}
}

func TestSeed(t *testing.T) {
	z := seeded(t, www, a("WWW").ttl(1))
	for _, bad := range []set{{}, a("a..b"), a("a").typed("")} {
		if z.Seed(types.ResourceRecordSet(a("b")), types.ResourceRecordSet(bad)) == nil {
			t.Errorf("seeded %+v", bad)
		}
	}
	wantSets(t, z.Sets(), www.ttl(1))
}

// fill sets every pointer, slice and string under v, reusing memory that v
// already points to. It finds fields that a newer SDK adds.
func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		fill(v.Elem(), text)
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		fill(v.Index(0), text)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, text)
		}
	case reflect.String:
		v.SetString(text)
	case reflect.Bool:
		v.SetBool(text == "before.")
	default:
		v.SetInt(int64(len(text)))
	}
}

func TestZoneSharesNoMemory(t *testing.T) {
	var given, want set
	fill(reflect.ValueOf(&given).Elem(), "before.")
	fill(reflect.ValueOf(&want).Elem(), "before.")
	z := seeded(t, given)
	fill(reflect.ValueOf(&given).Elem(), "after.")
	fill(reflect.ValueOf(z.Sets()), "after.")
	wantSets(t, z.Sets(), want)
}

func FuzzApply(f *testing.F) {
	f.Add(`A\052.example.com`, "TXT", `"a\"" "b"`)
	f.Add("a.example.com.", "NAPTR", `1 2 "" "" "" .`)
	f.Add("a.example.com", "MX", `1 \`)
	f.Fuzz(func(t *testing.T, name, typ, value string) {
		z := seeded(t)
		batch := upsert(plain("@", types.RRType(typ), value).named(name))
		if z.Apply(batch.batch()) != nil {
			wantSets(t, z.Sets())
			return
		}
		listed := set(z.Sets()[0])
		if again, err := strictzone.ListedName(*listed.Name); again != *listed.Name {
			t.Errorf("%q lists as %q (%v)", *listed.Name, again, err)
		}
		mustApply(t, z, batch)
		wantSets(t, z.Sets(), listed)
	})
}

// BenchmarkApply changes zones that are one long alias chain.
func BenchmarkApply(b *testing.B) {
	link := func(i int) set { return alias("h"+strconv.Itoa(i+1), "h"+strconv.Itoa(i)) }
	for _, size := range []int{100, 100_000} {
		z := seeded(b, append(times(size, link), a("h0"))...)
		z.MaxSets = 2 * size
		head, middle := link(size), link(size/2)
		b.Run("extend/"+strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				mustApply(b, z, create(head))
				mustApply(b, z, remove(head))
			}
		})
		b.Run("extend-and-upsert/"+strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				mustApply(b, z, create(head).then(upsert(middle)))
				mustApply(b, z, remove(head))
			}
		})
		b.Run("replace/"+strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				mustApply(b, z, remove(middle).then(create(middle)))
			}
		})
	}
}
