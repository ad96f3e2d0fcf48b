package route53test_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func (f fixture) describe() *route53.GetHostedZoneOutput {
	f.t.Helper()
	out, err := f.client.GetHostedZone(f.t.Context(), &route53.GetHostedZoneInput{Id: &f.id})
	check(f.t, err)
	return out
}

func (f fixture) deleteZone() error {
	_, err := f.client.DeleteHostedZone(f.t.Context(), &route53.DeleteHostedZoneInput{Id: &f.id})
	return err
}

func (f fixture) limit(typ types.HostedZoneLimitType) ([]int64, error) {
	out, err := f.client.GetHostedZoneLimit(f.t.Context(), &route53.GetHostedZoneLimitInput{HostedZoneId: &f.id, Type: typ})
	if err != nil {
		return nil, err
	}
	return []int64{out.Count, *out.Limit.Value}, nil
}

func enabledGuardrails(zone *types.HostedZone) (names []types.ChangeGuardrailName) {
	for _, guardrail := range zone.Features.ChangeGuardrails {
		if guardrail.Status == types.ChangeGuardrailStatusEnabled {
			names = append(names, guardrail.Name)
		}
	}
	return names
}

func TestZoneLifecycle(t *testing.T) {
	f := newFixture(t)
	in := &route53.CreateHostedZoneInput{
		Name: aws.String("0/25.Example.com"), CallerReference: aws.String("once"),
		HostedZoneConfig: &types.HostedZoneConfig{Comment: aws.String("a < b")},
	}
	created, err := f.client.CreateHostedZone(t.Context(), in)
	check(t, err)
	f.id = *created.HostedZone.Id
	same(t, []string{*created.HostedZone.Name, *created.HostedZone.Config.Comment, *created.Location},
		[]string{`0\05725.example.com.`, "a < b", f.URL + "/2013-04-01" + f.id})
	same(t, f.describe().HostedZone, created.HostedZone)
	same(t, created.DelegationSet.NameServers[0]+".", *f.Sets(f.id)[0].ResourceRecords[0].Value)

	_, err = f.client.CreateHostedZone(t.Context(), in)
	wantError(t, err, "HostedZoneAlreadyExists", "")

	check(t, f.send(create(host("1.0/25"))))
	same(t, *f.describe().HostedZone.ResourceRecordSetCount, 3)
	wantError(t, f.deleteZone(), "HostedZoneNotEmpty", "non-required")
	check(t, f.send(remove(host("1.0/25"))))
	check(t, f.deleteZone())
	wantError(t, f.deleteZone(), "NoSuchHostedZone", "")
	wantError(t, f.SetQuota(f.id, 1), "NoSuchHostedZone", "")
	same(t, f.Sets(f.id), nil)
}

func TestPrivateZoneWithGuardrails(t *testing.T) {
	f := newFixture(t)
	_, err := f.limit(types.HostedZoneLimitTypeMaxVpcsAssociatedByZone)
	wantError(t, err, "HostedZoneNotPrivate", "")

	in := &route53.CreateHostedZoneInput{
		Name: aws.String("corp.example"), CallerReference: aws.String("ref"),
		HostedZoneConfig: &types.HostedZoneConfig{PrivateZone: true},
		ChangeGuardrails: []types.ChangeGuardrail{{Name: "ACTIVE_RECORD_CHECK", Status: "ENABLED"}, {Name: "ALIAS_TARGET_CHECK", Status: "DISABLED"}},
	}
	_, err = f.client.CreateHostedZone(t.Context(), in)
	wantError(t, err, "InvalidVPCId", "")
	in.VPC = &types.VPC{VPCId: aws.String("vpc-1"), VPCRegion: "eu-west-1"}
	_, err = f.client.CreateHostedZone(t.Context(), in)
	wantError(t, err, "InvalidInput", "ADVANCED")
	in.HostedZoneConfig.HostedZoneTier = types.HostedZoneTierAdvanced
	created, err := f.client.CreateHostedZone(t.Context(), in)
	check(t, err)

	f.id = *created.HostedZone.Id
	got := f.describe()
	same(t, got.HostedZone.Config, in.HostedZoneConfig)
	same(t, got.VPCs, []types.VPC{*in.VPC})
	same(t, got.DelegationSet, nil)
	same(t, enabledGuardrails(got.HostedZone), []types.ChangeGuardrailName{"NS_FORMAT_CHECK", "ACTIVE_RECORD_CHECK"})
	listed, err := f.client.ListHostedZones(t.Context(), &route53.ListHostedZonesInput{HostedZoneType: types.HostedZoneTypePrivateHostedZone})
	check(t, err)
	same(t, listed.HostedZones, []types.HostedZone{*got.HostedZone})
}

func TestListZones(t *testing.T) {
	f := newFixture(t)
	for i, name := range []string{"a.org", "b.example.com", "b.example.com"} {
		check(t, f.CreateZoneWithID("ZX"+strconv.Itoa(i), name))
	}
	var names []string
	for pages := route53.NewListHostedZonesPaginator(f.client, &route53.ListHostedZonesInput{MaxItems: aws.Int32(3)}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		check(t, err)
		for _, zone := range page.HostedZones {
			names = append(names, *zone.Name)
		}
	}
	same(t, names, []string{"example.com.", "a.org.", "b.example.com.", "b.example.com."})

	var ids []string
	in := &route53.ListHostedZonesByNameInput{DNSName: aws.String("A.example.com"), MaxItems: aws.Int32(1)}
	for in.DNSName != nil {
		page, err := f.client.ListHostedZonesByName(t.Context(), in)
		check(t, err)
		ids = append(ids, *page.HostedZones[0].Id)
		in.DNSName, in.HostedZoneId = page.NextDNSName, page.NextHostedZoneId
	}
	same(t, ids, []string{"/hostedzone/ZX1", "/hostedzone/ZX2", "/hostedzone/ZX0"})
}

func TestSeeding(t *testing.T) {
	ns := plain("example.com.", types.RRTypeNs, "ns.example.net")
	flow := plain("flow.example.com.", types.RRTypeCname, "Not a host name.")
	flow.TTL, flow.TrafficPolicyInstanceId = nil, aws.String("instance")
	f := newFixture(t, flow, ns)
	sets := f.pages(300)[0]
	same(t, sets, []recordSet{ns, sets[1], flow})
	same(t, sets[1].Type, types.RRTypeSoa)

	for why, err := range map[string]error{
		"ID taken":     f.CreateZoneWithID("/hostedzone/"+f.id, "example.net"),
		"ID malformed": f.CreateZoneWithID("a/b", "example.net"),
		"no name":      f.CreateZoneWithID("Z1", ""),
		"wildcard":     f.CreateZoneWithID("Z1", "*.example.net"),
		"nameless set": f.CreateZoneWithID("Z1", "example.net", recordSet{}),
	} {
		if err == nil {
			t.Errorf("%s: the zone was created", why)
		}
	}
}

func TestQuota(t *testing.T) { // limit-zone
	f := newFixture(t, hosts(10_000)...)
	got, err := f.limit(types.HostedZoneLimitTypeMaxRrsetsByZone)
	check(t, err)
	same(t, got, []int64{10_002, 10_002})
	wantError(t, f.send(create(host("a"))), "InvalidChangeBatch", "Exceeded limit MAX_RRSETS_BY_ZONE for zone: "+f.id)
	wantError(t, f.SetQuota(f.id, 0), "InvalidInput", "positive")
	check(t, f.SetQuota(f.id, 10_003))
	check(t, f.send(create(host("a"))))
}

func TestSetGuardrails(t *testing.T) { // guard-optional
	f := newFixture(t, host("www"))
	check(t, f.send(create(alias("example.com", "www.example.com", f.id))))
	wantError(t, f.SetGuardrails(f.id, "NO_SUCH_CHECK"), "InvalidInput", "NO_SUCH_CHECK")
	check(t, f.SetGuardrails(f.id, types.ChangeGuardrailNameAliasTargetCheck))
	zone := f.describe().HostedZone
	same(t, zone.Config.HostedZoneTier, types.HostedZoneTierAdvanced)
	same(t, enabledGuardrails(zone), []types.ChangeGuardrailName{"NS_FORMAT_CHECK", "NS_DELEGATION_AUTHORITY_CHECK", "ALIAS_TARGET_CHECK"})
	wantError(t, f.send(remove(host("www"))), "InvalidChangeBatch", "ALIAS_TARGET_CHECK")
	check(t, f.SetGuardrails(f.id))
	check(t, f.send(remove(host("www"))))
}

func (f fixture) createZone(in route53.CreateHostedZoneInput) *route53.CreateHostedZoneOutput {
	f.t.Helper()
	in.CallerReference = in.Name
	out, err := f.client.CreateHostedZone(f.t.Context(), &in)
	check(f.t, err)
	return out
}

func (f fixture) setComment(comment *string) error {
	_, err := f.client.UpdateHostedZoneComment(f.t.Context(), &route53.UpdateHostedZoneCommentInput{Id: &f.id, Comment: comment})
	return err
}

func TestComment(t *testing.T) {
	f := newFixture(t)
	check(t, f.setComment(aws.String("a < b")))
	wantError(t, f.setComment(aws.String(strings.Repeat("x", 257))), "InvalidInput", "256")
	same(t, f.describe().HostedZone.Config.Comment, aws.String("a < b"))
	check(t, f.setComment(nil))
	same(t, f.describe().HostedZone.Config.Comment, nil)
}

func TestGetDNSSEC(t *testing.T) {
	f := newFixture(t)
	in := &route53.GetDNSSECInput{HostedZoneId: &f.id}
	out, err := f.client.GetDNSSEC(t.Context(), in)
	check(t, err)
	same(t, *out.Status.ServeSignature, "NOT_SIGNING")
	check(t, f.MakePrivate(f.id))
	_, err = f.client.GetDNSSEC(t.Context(), in)
	wantError(t, err, "InvalidArgument", "private")
}

func TestUpdateFeatures(t *testing.T) {
	f := newFixture(t)
	update := func(in route53.UpdateHostedZoneFeaturesInput) error {
		in.HostedZoneId = &f.id
		_, err := f.client.UpdateHostedZoneFeatures(t.Context(), &in)
		return err
	}
	turn := func(name types.ChangeGuardrailName, status types.ChangeGuardrailStatus) route53.UpdateHostedZoneFeaturesInput {
		return route53.UpdateHostedZoneFeaturesInput{ChangeGuardrails: []types.ChangeGuardrail{{Name: name, Status: status}}}
	}
	check(t, update(turn("NS_OCCLUSION_CHECK", "ENABLED")))
	check(t, update(route53.UpdateHostedZoneFeaturesInput{EnableAcceleratedRecovery: aws.Bool(true)}))
	check(t, update(route53.UpdateHostedZoneFeaturesInput{EnableAcceleratedRecovery: aws.Bool(false), DryRun: true}))
	wantError(t, update(turn("NS_FORMAT_CHECK", "DISABLED")), "InvalidInput", "cannot be turned off")
	wantError(t, update(turn("ALIAS_TARGET_CHECK", "ENABLED")), "InvalidInput", "ADVANCED")
	wantError(t, update(route53.UpdateHostedZoneFeaturesInput{EnablePublicDNSFallback: aws.Bool(true)}), "InvalidInput", "private")
	zone := f.describe().HostedZone
	same(t, zone.Features.AcceleratedRecoveryStatus, "ENABLED")
	same(t, enabledGuardrails(zone), []types.ChangeGuardrailName{"NS_FORMAT_CHECK", "NS_DELEGATION_AUTHORITY_CHECK", "NS_OCCLUSION_CHECK"})

	check(t, f.MakePrivate(f.id))
	check(t, update(turn("NS_OCCLUSION_CHECK", "DISABLED")))
	check(t, update(route53.UpdateHostedZoneFeaturesInput{EnablePublicDNSFallback: aws.Bool(false)}))
	zone = f.describe().HostedZone
	same(t, zone.Features.PublicDNSFallbackStatus, "DISABLED")
	same(t, enabledGuardrails(zone), []types.ChangeGuardrailName{"NS_FORMAT_CHECK"})
}

func TestLinkedService(t *testing.T) {
	f := newFixture(t)
	check(t, f.SetLinkedService(f.id, "servicediscovery.amazonaws.com", "ns-1"))
	same(t, f.describe().HostedZone.LinkedService, &types.LinkedService{ServicePrincipal: aws.String("servicediscovery.amazonaws.com"), Description: aws.String("ns-1")})
	for _, err := range []error{f.send(create(host("a"))), f.deleteZone(), f.setComment(nil), f.protect("a.example.com")} {
		wantError(t, err, "AccessDenied", "The resource hostedzone/"+f.id+" can only be managed through AWS Cloud Map (ns-1)")
		same(t, status(err), 403)
	}
	check(t, f.Change(f.id, batch(create(host("a")))))
	same(t, len(f.pages(300)[0]), 3)
}

func TestDelegationAuthority(t *testing.T) { // guard-always
	f := newFixture(t)
	delegate := func(name string, servers ...string) error {
		return f.send(upsert(plain(name, types.RRTypeNs, servers...)))
	}
	a := f.createZone(route53.CreateHostedZoneInput{Name: aws.String("a.example.com")})
	b := f.createZone(route53.CreateHostedZoneInput{Name: aws.String("b.example.com")})
	shared := f.createZone(route53.CreateHostedZoneInput{Name: aws.String("c.example.com"), DelegationSetId: aws.String("N1")})
	same(t, *shared.DelegationSet.Id, "/delegationset/N1")

	check(t, delegate("a.example.com", a.DelegationSet.NameServers...))
	check(t, delegate("d.example.com", shared.DelegationSet.NameServers...))
	check(t, delegate("e.example.com", "ns-1.awsdns-01.com"))
	wantError(t, delegate("a.example.com", b.DelegationSet.NameServers...), "InvalidChangeBatch", "NS_DELEGATION_AUTHORITY_CHECK")
	_, err := f.client.DeleteHostedZone(t.Context(), &route53.DeleteHostedZoneInput{Id: b.HostedZone.Id})
	check(t, err)
	wantError(t, delegate("b.example.com", b.DelegationSet.NameServers...), "InvalidChangeBatch", "NS_DELEGATION_AUTHORITY_CHECK")
}

func TestVPCs(t *testing.T) {
	f := newFixture(t)
	one, two := types.VPC{VPCId: aws.String("vpc-1"), VPCRegion: "eu-west-1"}, types.VPC{VPCId: aws.String("vpc-2"), VPCRegion: "eu-west-1"}
	associate := func(vpc types.VPC) error {
		_, err := f.client.AssociateVPCWithHostedZone(t.Context(), &route53.AssociateVPCWithHostedZoneInput{HostedZoneId: &f.id, VPC: &vpc})
		return err
	}
	disassociate := func(vpc types.VPC) error {
		_, err := f.client.DisassociateVPCFromHostedZone(t.Context(), &route53.DisassociateVPCFromHostedZoneInput{HostedZoneId: &f.id, VPC: &vpc})
		return err
	}
	zonesOf := func(vpc types.VPC) (names []string) {
		in := &route53.ListHostedZonesByVPCInput{VPCId: vpc.VPCId, VPCRegion: vpc.VPCRegion, MaxItems: aws.Int32(1)}
		for {
			page, err := f.client.ListHostedZonesByVPC(t.Context(), in)
			check(t, err)
			for _, summary := range page.HostedZoneSummaries {
				names = append(names, *summary.Name)
			}
			if page.NextToken == nil {
				return names
			}
			in.NextToken = page.NextToken
		}
	}
	wantError(t, associate(one), "PublicZoneVPCAssociation", "")
	check(t, f.MakePrivate(f.id, one))
	f.createZone(route53.CreateHostedZoneInput{Name: aws.String("corp.example"), VPC: &two})
	wantError(t, associate(types.VPC{}), "InvalidInput", "VPC")
	wantError(t, associate(one), "ConflictingDomainExists", "vpc-1")
	wantError(t, disassociate(one), "LastVPCAssociation", "")
	wantError(t, disassociate(two), "VPCAssociationNotFound", "vpc-2")
	check(t, associate(two))
	check(t, disassociate(one))
	same(t, f.describe().VPCs, []types.VPC{two})
	same(t, zonesOf(one), nil)
	same(t, zonesOf(two), []string{"example.com.", "corp.example."})
}
