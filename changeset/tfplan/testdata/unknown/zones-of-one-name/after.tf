resource "aws_route53_zone" "public" {
  name = "lab.example.com"
}

resource "aws_route53_zone" "private" {
  name = "lab.example.com"
  vpc {
    vpc_id = "vpc-0a"
  }
}

resource "aws_route53_record" "public" {
  zone_id = aws_route53_zone.public.zone_id
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["www.example.net"]
}

resource "aws_route53_record" "private" {
  zone_id = aws_route53_zone.private.zone_id
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["10.0.0.1"]
}
