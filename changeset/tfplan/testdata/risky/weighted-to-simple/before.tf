resource "aws_route53_record" "blue" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "shop"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "blue"
  weighted_routing_policy {
    weight = 90
  }
}

resource "aws_route53_record" "green" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "shop"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.2"]
  set_identifier = "green"
  weighted_routing_policy {
    weight = 10
  }
}

resource "aws_route53_record" "other" {
  zone_id = "Z0000000EXAMPLE"
  name    = "other"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.3"]
}
