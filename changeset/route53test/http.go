package route53test

import (
	"bytes"
	"crypto/rand"
	"encoding/xml"
	"net/http"
	"net/url"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

const (
	apiPrefix       = "/2013-04-01"
	namespace       = "https://route53.amazonaws.com/doc/2013-04-01/"
	requestIDHeader = "X-Amzn-Requestid"
	// maxBodyBytes is far above any batch within the service's limits.
	maxBodyBytes = 32 << 20
)

// A call is a request that is being handled.
type call struct {
	*http.Request
	query url.Values
	body  input
	batch types.ChangeBatch
	// zone and check are what the path names, for a route that has one.
	zone  *zone
	check *healthCheck
}

// A handler runs with the server's lock held. Its reply is encoded after the
// lock is released, so it must share nothing that a later request changes.
type handler func(*Server, *call) (reply, smithy.APIError)

// A route is an operation's place in the API.
type route struct {
	op           Operation
	method, path string
	handle       handler
}

var routes = []route{
	{OpCreateHostedZone, http.MethodPost, "/hostedzone", (*Server).createHostedZone},
	{OpListHostedZones, http.MethodGet, "/hostedzone", (*Server).listHostedZones},
	{OpListHostedZonesByName, http.MethodGet, "/hostedzonesbyname", (*Server).listHostedZonesByName},
	{OpGetHostedZone, http.MethodGet, "/hostedzone/{zone}", (*Server).getHostedZone},
	{OpDeleteHostedZone, http.MethodDelete, "/hostedzone/{zone}", unlinked((*Server).deleteHostedZone)},
	{OpListHostedZonesByVPC, http.MethodGet, "/hostedzonesbyvpc", (*Server).listHostedZonesByVPC},
	{OpUpdateHostedZoneComment, http.MethodPost, "/hostedzone/{zone}", unlinked((*Server).updateComment)},
	{OpUpdateHostedZoneFeatures, http.MethodPost, "/hostedzone/{zone}/features", unlinked((*Server).updateFeatures)},
	{OpAssociateVPCWithHostedZone, http.MethodPost, "/hostedzone/{zone}/associatevpc", (*Server).associateVPC},
	{OpDisassociateVPCFromHostedZone, http.MethodPost, "/hostedzone/{zone}/disassociatevpc", (*Server).disassociateVPC},
	{OpGetDNSSEC, http.MethodGet, "/hostedzone/{zone}/dnssec", (*Server).getDNSSEC},
	{OpGetHostedZoneLimit, http.MethodGet, "/hostedzonelimit/{zone}/{limit}", (*Server).getHostedZoneLimit},
	{OpListResourceRecordSets, http.MethodGet, "/hostedzone/{zone}/rrset", (*Server).listRecordSets},
	{OpChangeResourceRecordSets, http.MethodPost, "/hostedzone/{zone}/rrset", unlinked((*Server).changeRecordSets)},
	{OpGetChange, http.MethodGet, "/change/{change}", (*Server).getChange},
	{OpChangeTagsForResource, http.MethodPost, "/tags/hostedzone/{zone}", (*Server).changeTags},
	{OpListTagsForResource, http.MethodGet, "/tags/hostedzone/{zone}", (*Server).listTags},
	{OpListTagsForResources, http.MethodPost, "/tags/hostedzone", (*Server).listTagsOfZones},
	{OpCreateResourceRecordSetProtections, http.MethodPost, "/hostedzone/{zone}/rrsetprotection", unlinked((*Server).createProtections)},
	{OpListResourceRecordSetProtections, http.MethodGet, "/hostedzone/{zone}/rrsetprotection", (*Server).listProtections},
	{OpDeleteResourceRecordSetProtections, http.MethodPost, "/hostedzone/{zone}/rrsetprotection/delete", unlinked((*Server).deleteProtections)},
	{OpCreateHealthCheck, http.MethodPost, "/healthcheck", (*Server).createHealthCheck},
	{OpListHealthChecks, http.MethodGet, "/healthcheck", (*Server).listHealthChecks},
	{OpGetHealthCheck, http.MethodGet, "/healthcheck/{check}", (*Server).getHealthCheck},
	{OpUpdateHealthCheck, http.MethodPost, "/healthcheck/{check}", (*Server).updateHealthCheck},
	{OpDeleteHealthCheck, http.MethodDelete, "/healthcheck/{check}", (*Server).deleteHealthCheck},
	{OpChangeTagsForResource, http.MethodPost, "/tags/healthcheck/{check}", (*Server).changeTags},
	{OpListTagsForResource, http.MethodGet, "/tags/healthcheck/{check}", (*Server).listTags},
	{OpListTagsForResources, http.MethodPost, "/tags/healthcheck", (*Server).listTagsOfHealthChecks},
}

func (rt route) writes() bool {
	return rt.method != http.MethodGet && rt.op != OpListTagsForResources
}

func (s *Server) router() http.Handler {
	mux := http.NewServeMux()
	for _, rt := range routes {
		serve := func(w http.ResponseWriter, r *http.Request) { s.serve(rt, w, r) }
		pattern := rt.method + " " + apiPrefix + rt.path
		mux.HandleFunc(pattern, serve)
		mux.HandleFunc(pattern+"/{$}", serve) // the AWS CLI ends some paths with a slash
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, unknownOperation(r.Method+" "+r.URL.Path))
	})
	return mux
}

func (s *Server) serve(rt route, w http.ResponseWriter, r *http.Request) {
	c := &call{Request: r, query: r.URL.Query()}
	var err smithy.APIError
	if rt.method == http.MethodPost {
		c.body, err = readInput(rt.op, w, r)
		c.batch = c.body.ChangeBatch.sdk()
	}
	request := Request{Operation: rt.op, ZoneID: r.PathValue("zone"), Batch: c.batch}
	conditions := s.currentConditions()
	s.delay(conditions.latency / 2)
	fault, rejection := conditions.decide(request)
	if rejection != nil {
		err = rejection
	}
	doc, err := s.dispatch(rt, c, request, err)
	s.delay(conditions.latency / 2)
	if fault == LostReply {
		dropConnection()
	}
	w.Header().Set(requestIDHeader, rand.Text())
	if err != nil {
		writeError(w, err)
		return
	}
	status := http.StatusOK
	if doc.created != "" {
		status = http.StatusCreated
		w.Header().Set("Location", s.URL+apiPrefix+doc.created)
	}
	writeXML(w, status, func(e *xml.Encoder) error { return e.EncodeElement(doc, root(string(rt.op))) })
}

// dropConnection ends the calling handler without a reply, in net/http's way.
func dropConnection() { panic(http.ErrAbortHandler) }

// dispatch logs the request, and handles it unless err has already rejected it.
func (s *Server) dispatch(rt route, c *call, request Request, err smithy.APIError) (reply, smithy.APIError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && request.ZoneID != "" {
		c.zone, err = s.zone(request.ZoneID)
	}
	if err == nil && c.PathValue("check") != "" {
		c.check, err = s.healthChecks.find(c.PathValue("check"))
	}
	var doc reply
	if err == nil {
		doc, err = rt.handle(s, c)
	}
	request.Committed = err == nil && rt.writes()
	if !s.config.discardRequests {
		s.requests = append(s.requests, request)
	}
	return doc, err
}

func readInput(op Operation, w http.ResponseWriter, r *http.Request) (input, smithy.APIError) {
	var body input
	if err := xml.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&body); err != nil {
		return input{}, invalidInput("Invalid XML ; " + err.Error())
	}
	if body.XMLName.Local != string(op)+"Request" {
		return input{}, invalidInput("Invalid XML ; Expected element '" + string(op) + "Request'.")
	}
	return body, nil
}

func root(name string) xml.StartElement {
	return xml.StartElement{Name: xml.Name{Space: namespace, Local: name + "Response"}}
}

func writeXML(w http.ResponseWriter, status int, encode func(*xml.Encoder) error) {
	body := bytes.NewBufferString(xml.Header)
	if err := encode(xml.NewEncoder(body)); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a client that has gone cannot be told
}

// pageSize reads the query parameter that asks for a page size, up to limit.
func (c *call) pageSize(parameter string, usual, limit int) (int, smithy.APIError) {
	if !c.query.Has(parameter) {
		return usual, nil
	}
	n, err := strconv.Atoi(c.query.Get(parameter))
	if err != nil || n < 1 {
		return 0, invalidInput("Invalid request: " + parameter + " must be a positive integer")
	}
	return min(n, limit), nil
}
