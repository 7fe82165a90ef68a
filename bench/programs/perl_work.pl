# perl_work.pl ROUNDS: steady work for the interpreter's hashes, patterns and sorting.
use strict;

for (1 .. $ARGV[0]) {
    my %seen;
    my $text = join ' ', map { 'item' . $_ * 7919 % 1000 } 1 .. 5000;
    $seen{$1}++ while $text =~ /item(\d+)/g;
    my @order = sort { $seen{$b} <=> $seen{$a} or $a cmp $b } keys %seen;
    die "wrong\n" unless @order == 1000;
}
