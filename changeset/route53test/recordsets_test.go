package route53test_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
)

func TestEveryFieldCrossesTheWire(t *testing.T) {
	const markup = `<a href='x'>&amp; ]]>`
	sets := hosts(9)
	for i := range sets {
		sets[i].SetIdentifier = aws.String(" é " + markup)
	}
	sets[0].Weight, sets[0].TTL = aws.Int64(0), aws.Int64(0)
	sets[1].Region = types.ResourceRecordSetRegionEuWest1
	sets[2].Failover, sets[2].HealthCheckId = types.ResourceRecordSetFailoverPrimary, aws.String("check")
	sets[3].GeoLocation = &types.GeoLocation{CountryCode: aws.String("US"), SubdivisionCode: aws.String("CA")}
	sets[4].MultiValueAnswer = aws.Bool(true)
	sets[5].GeoProximityLocation = &types.GeoProximityLocation{Bias: aws.Int32(-3), Coordinates: &types.Coordinates{Latitude: aws.String("49.20"), Longitude: aws.String("-1")}}
	sets[6].CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: aws.String("11111111-1111-4111-8111-111111111111"), LocationName: aws.String("*")}
	sets[7].AZAffinity = &types.AZAffinity{LocationType: types.AZAffinityLocationTypeGlobal, LocationId: aws.String("global")}
	sets[8] = alias("i.example.com.", "d1.cloudfront.net.", "Z2FDTNDATAQYW2")
	sets[8].AliasTarget.EvaluateTargetHealth = true
	sets = append(sets, plain("j.example.com.", types.RRTypeTxt, `"z""y"`, `"`+markup+`"`))

	f := newFixture(t)
	var creates, deletes []types.Change
	for _, set := range sets {
		creates, deletes = append(creates, create(set)), append(deletes, remove(set))
	}
	check(t, f.send(creates...))
	same(t, f.Requests()[0].Batch, batch(creates...))
	same(t, f.pages(300)[0][2:], sets)
	check(t, f.send(deletes...))
	same(t, len(f.Sets(f.id)), 2)
}

func TestRefusals(t *testing.T) {
	www := host("www")
	f := newFixture(t, weighted(www, "blue"))
	other, err := f.CreateZone("example.net", plain("example.net", types.RRTypeA, "192.0.2.1"))
	check(t, err)
	empty, unchecked := alias("a.example.com", "www.example.com", f.id), host("a")
	empty.ResourceRecords, unchecked.HealthCheckId = []types.ResourceRecord{}, aws.String("")
	for _, c := range []struct {
		rule       string
		changes    []types.Change
		status     int
		code, text string
	}{
		{"batch-sequential", []types.Change{upsert(www), remove(weighted(www, "blue"))}, 400, "InvalidChangeBatch",
			"[RRSet with DNS name www.example.com., type A cannot be created as other RRSets exist with the same name and type.]"},
		{"batch-atomic", []types.Change{create(host("a")), remove(host("b")), remove(host("c"))}, 400, "InvalidChangeBatch", "not found, Tried to delete"},
		{"batch-atomic", []types.Change{}, 400, "InvalidInput", "'Changes' is not complete"},
		{"set-empty-slice", []types.Change{create(empty)}, 400, "InvalidInput", "'ResourceRecords' is not complete"},
		{"set-shape", []types.Change{create(plain("a.example.com", "A"))}, 400, "InvalidInput", "but found none"},
		{"txt-quoted", []types.Change{create(plain("a.example.com", "TXT", "</Message>&"))}, 400, "InvalidChangeBatch", "encountered with '</Message>&'"},
		{"alias-zone-match", []types.Change{create(alias("a.example.com", "example.net", other))}, 400, "InvalidChangeBatch", "does not lie within"},
		{"health-check", []types.Change{create(unchecked)}, 404, "NoSuchHealthCheck", "does not exist"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			err := f.send(c.changes...)
			wantError(t, err, c.code, c.text)
			same(t, status(err), c.status)
			wantError(t, f.Change(f.id, batch(c.changes...)), c.code, c.text)
			same(t, len(f.Sets(f.id)), 3)
		})
	}
	if _, ok := errors.AsType[*types.InvalidChangeBatch](f.send(create(www))); !ok {
		t.Error("the SDK did not decode an InvalidChangeBatch")
	}
}

func TestPaging(t *testing.T) {
	t.Run("list-page", func(t *testing.T) {
		f := newFixture(t, hosts(598)...)
		pages := f.pages(1000)
		same(t, []int{len(pages), len(pages[0])}, []int{2, 300})
		same(t, slices.Concat(pages...), f.Sets(f.id))
		usual, err := f.client.ListResourceRecordSets(t.Context(), &route53.ListResourceRecordSetsInput{HostedZoneId: &f.id})
		check(t, err)
		same(t, []int{len(usual.ResourceRecordSets), int(*usual.MaxItems)}, []int{100, 100})
	})
	t.Run("list-order, name-escape-out, and pages that end inside a group", func(t *testing.T) {
		f := newFixture(t, host("b.A"), weighted(host("a"), "x&y"), weighted(host("a"), "x +"), host("a-b"), weighted(host("*"), "1"), weighted(host("*"), "2"))
		var got []string
		for _, set := range slices.Concat(f.pages(1)...) {
			got = append(got, *set.Name+string(set.Type)+aws.ToString(set.SetIdentifier))
		}
		same(t, got, []string{
			"example.com.NS", "example.com.SOA", `\052.example.com.A1`, `\052.example.com.A2`,
			"a-b.example.com.A", "a.example.com.Ax +", "a.example.com.Ax&y", "b.a.example.com.A",
		})
	})
}

func TestListStart(t *testing.T) {
	f := newFixture(t, host("a"), host("c"))
	list := func(in route53.ListResourceRecordSetsInput) (*route53.ListResourceRecordSetsOutput, error) {
		in.HostedZoneId = &f.id
		return f.client.ListResourceRecordSets(t.Context(), &in)
	}
	out, err := list(route53.ListResourceRecordSetsInput{StartRecordName: aws.String("B.example.com"), StartRecordType: "TXT"})
	check(t, err)
	same(t, out.ResourceRecordSets, []recordSet{host("c")})
	for _, bad := range []route53.ListResourceRecordSetsInput{
		{StartRecordType: "A"},
		{StartRecordName: aws.String("a..b")},
		{StartRecordName: aws.String("a"), StartRecordType: "a"},
		{StartRecordName: aws.String("a"), StartRecordIdentifier: aws.String("x")},
		{MaxItems: aws.Int32(0)},
	} {
		_, err := list(bad)
		wantError(t, err, "InvalidInput", "")
	}
}

// TestListStartIsALowerBound starts at each key of a full zone, in a zone that lacks most of them.
func TestListStartIsALowerBound(t *testing.T) {
	var sets []recordSet
	for _, label := range []string{"*", "a-b", "a", "*.a", "b.a", "a0", "b"} {
		for _, typ := range []types.RRType{"A", "AAAA", "TXT"} {
			set := plain(label+".example.com.", typ, "unchecked")
			sets = append(sets, weighted(set, "1"), weighted(set, "1 &"), weighted(set, "2"), weighted(set, "é"))
		}
	}
	full := newFixture(t, sets...)
	keys := full.Sets(full.id)[2:]
	for _, step := range []int{3, 5, 17} {
		var kept []recordSet
		for i := 0; i < len(keys); i += step {
			kept = append(kept, keys[i])
		}
		f := newFixture(t, kept...)
		for i, key := range keys {
			out, err := f.client.ListResourceRecordSets(t.Context(), &route53.ListResourceRecordSetsInput{
				HostedZoneId: &f.id, StartRecordName: key.Name, StartRecordType: key.Type, StartRecordIdentifier: key.SetIdentifier,
			})
			check(t, err)
			same(t, out.ResourceRecordSets, kept[(i+step-1)/step:])
		}
	}
}

func TestAliasesToServices(t *testing.T) {
	const balancer, current, legacy = "Web-1.us-east-1.elb.amazonaws.com", "Z35SXDOTRQ7X7K", "Z3DZXE0Q79N41H"
	f := newFixture(t)
	asCreated := alias("A.example.com", balancer, legacy)
	check(t, f.send(create(asCreated)))
	same(t, f.pages(300)[0][2], alias("a.example.com.", "web-1.us-east-1.elb.amazonaws.com.", current)) // elb-legacy-zone
	check(t, f.send(remove(asCreated)))                                                                 // delete-as-created

	for target, id := range map[string]string{ // alias-service-domain
		balancer:                             "Z1111111EXAMPLE",
		"bucket.s3.eu-west-1.amazonaws.com":  "Z1BKCTXD74EZPE",
		"s3-website.eu-west-1.amazonaws.com": "Z1BKCTXD74EZPE",
		"d1.cloudfront.cn":                   "Z2FDTNDATAQYW2",
	} {
		wantError(t, f.send(upsert(alias("a.example.com", target, id))), "InvalidChangeBatch", "does not lie within the target zone")
	}
	for target, id := range map[string]string{
		"web-1.xx-future-9.elb.amazonaws.com": "Z1111111EXAMPLE",
		"vpce-1.us-east-1.vpce.amazonaws.com": "Z1111111EXAMPLE", // the table's ID has one source
		"d1.cloudfront.cn":                    "Z3RFFRIM2A3IF5",
	} {
		check(t, f.send(upsert(alias("a.example.com", target, id))))
	}
}

func TestGetChange(t *testing.T) {
	f := newFixture(t)
	changes := batch(create(host("a")))
	changes.Comment = aws.String("why")
	out, err := f.client.ChangeResourceRecordSets(t.Context(), &route53.ChangeResourceRecordSetsInput{HostedZoneId: aws.String("/hostedzone/" + f.id), ChangeBatch: &changes})
	check(t, err)
	same(t, out.ChangeInfo.Status, types.ChangeStatusPending)
	same(t, len(f.pages(300)[0]), 3) // list-consistency

	in := &route53.GetChangeInput{Id: out.ChangeInfo.Id}
	first, err := f.client.GetChange(t.Context(), in)
	check(t, err)
	same(t, first.ChangeInfo, out.ChangeInfo)
	last, err := route53.NewResourceRecordSetsChangedWaiter(f.client).WaitForOutput(t.Context(), in, time.Minute)
	check(t, err)
	same(t, []string{string(last.ChangeInfo.Status), *last.ChangeInfo.Comment}, []string{"INSYNC", "why"})

	_, err = f.client.GetChange(t.Context(), &route53.GetChangeInput{Id: aws.String("C0")})
	wantError(t, err, "NoSuchChange", "C0")
}

func TestOldChangesAreInSync(t *testing.T) {
	f := newFixture(t)
	var ids []*string
	for i := range 1001 {
		changes := batch(upsert(host("a")))
		changes.Comment = aws.String(strconv.Itoa(i))
		out, err := f.client.ChangeResourceRecordSets(t.Context(), &route53.ChangeResourceRecordSetsInput{HostedZoneId: &f.id, ChangeBatch: &changes})
		check(t, err)
		ids = append(ids, out.ChangeInfo.Id)
	}
	for i, want := range map[int]string{0: "INSYNC ", 1: "PENDING 1", 1000: "PENDING 1000"} {
		out, err := f.client.GetChange(t.Context(), &route53.GetChangeInput{Id: ids[i]})
		check(t, err)
		same(t, out.ChangeInfo.Id, ids[i])
		same(t, string(out.ChangeInfo.Status)+" "+aws.ToString(out.ChangeInfo.Comment), want)
	}
}

func TestRequestLimits(t *testing.T) {
	server := route53test.Start(t, route53test.RequestLimits(2, 17))
	id, err := server.CreateZone("example.com")
	check(t, err)
	check(t, server.Change(id, batch(create(host("a")))))
	wantError(t, server.Change(id, batch(upsert(host("a")), create(host("b")))), "InvalidChangeBatch",
		"[Number of records limit of 2 exceeded., RDATA character limit of 17 exceeded.]")
}

func benchmarkSizes(b *testing.B, run func(b *testing.B, f fixture, sets []recordSet)) {
	for _, size := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			sets := hosts(size)
			f := newFixture(b, sets...)
			check(b, f.SetQuota(f.id, 2*size))
			run(b, f, sets)
		})
	}
}

// BenchmarkChange adds a name in the middle of the zone, or removes it again.
func BenchmarkChange(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, f fixture, sets []recordSet) {
		set := plain("new."+*sets[len(sets)/2].Name, types.RRTypeA, "192.0.2.1")
		next, after := create(set), remove(set)
		for b.Loop() {
			check(b, f.send(next))
			next, after = after, next
		}
	})
}

// BenchmarkList reads a page of 300 sets from the middle of the zone.
func BenchmarkList(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, f fixture, sets []recordSet) {
		in := &route53.ListResourceRecordSetsInput{HostedZoneId: &f.id, StartRecordName: sets[len(sets)/2].Name, MaxItems: aws.Int32(300)}
		for b.Loop() {
			_, err := f.client.ListResourceRecordSets(b.Context(), in)
			check(b, err)
		}
	})
}
