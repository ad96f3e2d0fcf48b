resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  alias {
    name                   = "shop-42.us-east-1.elb.amazonaws.com"
    zone_id                = "Z3DZXE0Q79N41H"
    evaluate_target_health = true
  }
}
