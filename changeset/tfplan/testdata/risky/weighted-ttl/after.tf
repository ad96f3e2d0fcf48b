resource "aws_route53_record" "www" {
  count = 2

  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 60
  records        = ["192.0.2.1"]
  set_identifier = "m${count.index}"
  weighted_routing_policy {
    weight = 1
  }
}
