; The theory of maps, sequences and the built-in functions. Each section is given once for each sort that needs it,
; with $M for that sort, $K for its keys, $E for its elements, and new names for all else that begins with $.
; Before a fact stand the numbers of the attempts that use it, or 0 for all.
;
; Every fact is true of the real functions. A predicate whose name begins with `try` is true everywhere:
; asserting it only makes Z3 take up the facts that have it as their pattern.

[map]
(declare-fun $at ($M $K) $E)
(declare-fun $same ($M $M) Bool)
(declare-fun $trySame ($M $M) Bool)
(declare-fun $tryKeys ($M $K $K) Bool)
0 (forall ((a $M) (b $M)) (! (and ($trySame a b) (= ($same a b) (= a b))) :pattern (($same a b))))

[extensional]
0 (forall ((a $M) (b $M)) (! (or (= a b) (exists ((k $K)) (not ($sameElement ($at a k) ($at b k))))) :pattern (($trySame a b))))

; $Map is the sort of maps from Int to $E.
[sequence]
(declare-fun $length ($M) Int)
(declare-fun $seq ($Map Int) $M)
0 (forall ((s $M)) (! (<= 0 ($length s)) :pattern (($length s))))
0 (forall ((m $Map) (n Int)) (! (= ($length ($seq m n)) (ite (< n 0) 0 n)) :pattern (($seq m n))))
0 (forall ((m $Map) (n Int) (k Int)) (! (= ($at ($seq m n) k) (ite (and (<= 0 k) (< k n)) ($entry m k) $outside))
    :pattern (($at ($seq m n) k)) :pattern (($seq m n) ($entry m k))))
0 (forall ((a $M) (b $M)) (! (or (= a b) (not (= ($length a) ($length b)))
    (exists ((k Int)) (and (<= 0 k) (< k ($length a)) (not ($sameElement ($at a k) ($at b k)))))) :pattern (($trySame a b))))

; ($upTo f n) is f[0] + … + f[n-1], or -(f[n] + … + f[-1]) if n is negative.
[sum]
(declare-fun $upTo ($M Int) $E)
(declare-fun $tryStep ($M Int) Bool)
(declare-fun $trySigns ($M Int Int) Bool)
(declare-fun $tryBounds ($M Int Int) Bool)
(declare-fun $tryAll ($M Int Int) Bool)
(declare-fun $tryEqual ($M Int Int $M Int) Bool)
0 (forall ((f $M) (a Int) (b Int)) (! (and (= ($f f a b) (ite (< a b) (- ($upTo f b) ($upTo f a)) $0)) ($tryStep f (- b 1)) ($tryStep f a))
    :pattern (($f f a b))))
0 (forall ((f $M) (k Int)) (! (= ($upTo f (+ k 1)) (+ ($upTo f k) ($at f k))) :pattern (($tryStep f k))))
26 (forall ((f $M) (a Int) (b Int)) (! (and ($trySigns f a b) ($tryBounds f a b)) :pattern (($f f a b))))
136 (forall ((f $M) (a Int) (b Int) (g $M) (c Int) (d Int)) (! (or (= f g) ($tryEqual f a b g 0)) :pattern (($f f a b) ($f g c d))))
0 (forall ((f $M) (a Int) (b Int)) (! (let ((total (- ($upTo f b) ($upTo f a)))) (=> (< a b) (and
    (or (exists ((k Int)) (and (<= a k) (< k b) (< ($at f k) $0)))
      (and (<= $0 total) (forall ((k Int)) (! (=> (and (<= a k) (< k b)) (<= ($at f k) total)) :pattern (($at f k))))))
    (or (exists ((k Int)) (and (<= a k) (< k b) (> ($at f k) $0))) (<= total $0)))))
    :pattern (($trySigns f a b))))
0 (forall ((f $M) (a Int) (b Int)) (! (let ((total (- ($upTo f b) ($upTo f a)))) (=> (< a b) (and
    (or (exists ((k Int)) (and (<= a k) (< k b) (> ($at f k) $1))) (<= total ($number (- b a))))
    (or (exists ((k Int)) (and (<= a k) (< k b) (< ($at f k) $1))) (>= total ($number (- b a)))))))
    :pattern (($tryBounds f a b))))
0 (forall ((f $M) (a Int) (b Int) (g $M) (shift Int)) (! (or (< b a)
    (exists ((k Int)) (and (<= a k) (< k b) (not (= ($at f k) ($at g (+ k shift))))))
    (= (- ($upTo f b) ($upTo f a)) (- ($upTo g (+ b shift)) ($upTo g (+ a shift)))))
    :pattern (($tryEqual f a b g shift))))
; Two maps that differ at most at i and j have sums that differ by what they do there.
126 (forall ((f $M) (g $M) (a Int) (b Int) (i Int) (j Int)) (! (or (= f g)
    (exists ((k Int)) (and (<= a k) (< k b) (not (= k i)) (not (= k j)) (not (= ($at f k) ($at g k)))))
    (= (- ($f f a b) ($f g a b)) (+ (ite (and (<= a i) (< i b)) (- ($at f i) ($at g i)) $0)
      (ite (and (<= a j) (< j b) (not (= i j))) (- ($at f j) ($at g j)) $0))))
    :pattern (($f f a b) ($f g a b) ($tryKeys f i j))))
; Two maps differ in three places, or else their sums differ by what they do in the two.
56 (forall ((f $M) (g $M) (a Int) (b Int)) (! (or (= f g)
    (exists ((i Int) (j Int) (k Int)) (and (<= a i) (< i j) (< j k) (< k b)
      (not (= ($at f i) ($at g i))) (not (= ($at f j) ($at g j))) (not (= ($at f k) ($at g k)))))
    (exists ((i Int) (j Int)) (and (< i j)
      (forall ((k Int)) (! (or (< k a) (<= b k) (= k i) (= k j) (= ($at f k) ($at g k))) :pattern (($at f k)) :pattern (($at g k))))
      (= (- ($f f a b) ($f g a b))
        (+ (ite (and (<= a i) (< i b)) (- ($at f i) ($at g i)) $0) (ite (and (<= a j) (< j b)) (- ($at f j) ($at g j)) $0))))))
    :pattern (($f f a b) ($f g a b))))
26 (forall ((f $M) (g $M) (a Int) (b Int)) (! (or (exists ((k Int)) (and (<= a k) (< k b) (> ($at f k) ($at g k)))) (<= ($f f a b) ($f g a b)))
    :pattern (($f f a b) ($f g a b))))
36 (forall ((f $M) (a Int) (b Int) (g $M) (c Int) (d Int)) (! (and ($trySigns g b d) ($trySigns g c a)) :pattern (($f f a b) ($f g c d))))
46 (forall ((f $M) (a Int) (b Int) (g $M) (c Int) (d Int)) (! (and ($tryEqual f a b g (- c a)) ($tryEqual f a b g (- d b)))
    :pattern (($f f a b) ($f g c d))))
7 (forall ((f $M) (a Int) (b Int)) (! ($tryAll f a b) :pattern (($f f a b))))
7 (forall ((f $M) (a Int) (b Int)) (! (or (<= b a) (and ($tryStep f a) ($tryAll f (+ a 1) b))) :pattern (($tryAll f a b)) :weight $weight))
46 (forall ((f $M) (a Int) (b Int)) (! (and ($tryStep f (+ a 1)) ($tryStep f (+ a 2)) ($tryStep f (- b 2)) ($tryStep f (- b 3)))
    :pattern (($f f a b))))

[product]
0 (forall ((f $M) (a Int) (b Int)) (! (= ($f f a b) (ite (< a b) (* ($f f a (- b 1)) ($at f (- b 1))) $1)) :pattern (($f f a b)) :weight $weight))
16 (forall ((f $M) (g $M) (a Int) (b Int)) (! (or (exists ((k Int)) (and (<= a k) (< k b) (not (= ($at f k) ($at g k))))) (= ($f f a b) ($f g a b)))
    :pattern (($f f a b) ($f g a b))))

[max]
0 (forall ((f $M) (a Int) (b Int)) (! (=> (< a b) (and (<= ($at f a) ($f f a b)) (<= ($at f (- b 1)) ($f f a b))
    (exists ((k Int)) (and (<= a k) (< k b) (= ($at f k) ($f f a b)))))) :pattern (($f f a b))))
0 (forall ((f $M) (a Int) (b Int) (k Int)) (! (=> (and (<= a k) (< k b)) (<= ($at f k) ($f f a b))) :pattern (($f f a b) ($at f k))))

; The size of an infinite set is -1. $count is the size too, under a name that fewer patterns match.
[size]
(declare-fun $count ($M) Int)
(declare-fun $without ($M $K) $M)
0 (forall ((s $M)) (! (and (<= (- 1) ($f s)) (or (= ($f s) 0) (exists ((k $K)) ($at s k)))) :pattern (($f s))))
0 (forall ((s $M) (i $K) (j $K)) (! (or (not (= ($f s) 0)) (not (or ($at s i) ($at s j)))) :pattern (($f s) ($tryKeys s i j))))
0 (forall ((s $M) (k $K)) (! (not (and (= ($f s) 0) ($at s k))) :pattern (($f s) ($at s k))))
136 (forall ((s $M) (t $M)) (! (or (< ($f t) 0) (exists ((k $K)) (and ($at s k) (not ($at t k))))
    (and (<= 0 ($f s)) (<= ($f s) ($f t)) (=> (= ($f s) ($f t)) (= s t)))) :pattern (($f s) ($f t))))
; t is s with one more member, unless it lacks a member of s, or has no other, or two.
136 (forall ((s $M) (t $M)) (! (or (< ($f s) 0) (= ($f t) (+ ($f s) 1)) (= s t) (exists ((k $K)) (and ($at s k) (not ($at t k))))
    (exists ((i $K) (j $K)) (and (not (= i j)) ($at t i) ($at t j) (not ($at s i)) (not ($at s j))))) :pattern (($f s) ($f t))))
136 (forall ((s $M) (t $M)) (! ($trySame s t) :pattern (($f s) ($f t))))
26 (forall ((s $M)) (! (= ($f s) ($count s)) :pattern (($f s))))
26 (forall ((s $M) (x $K) (k $K)) (! (= ($at ($without s x) k) (and ($at s k) (not (= k x))))
    :pattern (($at ($without s x) k)) :pattern (($without s x) ($at s k)) :weight 0))
26 (forall ((s $M)) (! (and (<= (- 1) ($count s)) (ite (= ($count s) 0) (forall ((k $K)) (! (not ($at s k)) :pattern (($at s k))))
    (exists ((x $K)) (and ($at s x) (let ((rest ($count ($without s x)))) (= ($count s) (ite (< rest 0) rest (+ rest 1))))))))
    :pattern (($count s)) :weight 3))
36 (forall ((s $M) (t $M) (u $M)) (! (or (< ($f s) 0) (< ($f t) 0) (exists ((k $K)) (not (= ($at u k) (or ($at s k) ($at t k)))))
    (and (<= 0 ($f u)) (<= ($f u) (+ ($f s) ($f t))) (or (= ($f u) (+ ($f s) ($f t))) (exists ((k $K)) (and ($at s k) ($at t k))))))
    :pattern (($f s) ($f t) ($f u))))
