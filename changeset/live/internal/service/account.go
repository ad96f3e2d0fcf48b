package service

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// ListZones returns all the hosted zones of an account.
func ListZones(ctx context.Context, client route53.ListHostedZonesAPIClient, pacer Pacer) ([]changeset.Zone, error) {
	var zones []changeset.Zone
	pages := route53.NewListHostedZonesPaginator(client, &route53.ListHostedZonesInput{})
	for pages.HasMorePages() {
		page, err := repeat(ctx, pacer, pages.NextPage)
		if err != nil {
			return nil, err
		}
		for _, hosted := range page.HostedZones {
			zones = append(zones, zoneFrom(hosted))
		}
	}
	return zones, nil
}

// FindZones returns the hosted zones that have exactly the given name. Where
// ListHostedZonesByName is denied or missing, it lists the whole account instead.
func FindZones(ctx context.Context, client route53.ListHostedZonesAPIClient, pacer Pacer, name normalize.Name) ([]changeset.Zone, error) {
	zones, err := listZonesFrom(ctx, client, pacer, name)
	if KindOf(err).IsUnavailable() {
		zones, err = ListZones(ctx, client, pacer)
	}
	return slices.DeleteFunc(zones, func(z changeset.Zone) bool { return parseName(z.Name) != name }), err
}

type byNameLister interface {
	ListHostedZonesByName(context.Context, *route53.ListHostedZonesByNameInput, ...func(*route53.Options)) (*route53.ListHostedZonesByNameOutput, error)
}

// listZonesFrom returns the zones that have a name, and some of those that follow them.
func listZonesFrom(ctx context.Context, client route53.ListHostedZonesAPIClient, pacer Pacer, name normalize.Name) ([]changeset.Zone, error) {
	lister, ok := client.(byNameLister)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	var zones []changeset.Zone
	in := &route53.ListHostedZonesByNameInput{DNSName: new(name.String())}
	for {
		page, err := call(ctx, pacer, lister.ListHostedZonesByName, in)
		if err != nil {
			return nil, err
		}
		for _, hosted := range page.HostedZones {
			zones = append(zones, zoneFrom(hosted))
		}
		if !page.IsTruncated || parseName(rrset.Get(page.NextDNSName)) != name {
			return zones, nil
		}
		if rrset.Get(page.NextHostedZoneId) == rrset.Get(in.HostedZoneId) {
			return nil, errors.New("the list of hosted zones is truncated, but does not say where it continues")
		}
		in = &route53.ListHostedZonesByNameInput{DNSName: page.NextDNSName, HostedZoneId: page.NextHostedZoneId}
	}
}

func zoneFrom(hosted types.HostedZone) changeset.Zone {
	zone := changeset.Zone{
		Name:          rrset.Get(hosted.Name),
		ID:            normalize.ZoneID(rrset.Get(hosted.Id)),
		Private:       rrset.Get(hosted.Config).PrivateZone,
		SetCount:      int(rrset.Get(hosted.ResourceRecordSetCount)),
		LinkedService: rrset.Get(rrset.Get(hosted.LinkedService).ServicePrincipal),
	}
	for _, guardrail := range rrset.Get(hosted.Features).ChangeGuardrails {
		if guardrail.Status == types.ChangeGuardrailStatusEnabled {
			zone.Guardrails = append(zone.Guardrails, guardrail.Name)
		}
	}
	return zone
}

// parseName returns the zero Name for text that is not a valid name.
func parseName(text string) normalize.Name {
	name, _ := normalize.ParseName(text)
	return name
}
