resource "aws_route53_record" "www" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "first"
  weighted_routing_policy {
    weight = 1
  }
}

resource "aws_route53_record" "api" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "api"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.2"]
  set_identifier = "new"
  weighted_routing_policy {
    weight = 1
  }
}
