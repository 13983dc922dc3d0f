// Clojure: loads its core library, compiles a script, and summarises sales with persistent collections.
// packages: libclojure-java
// jars: clojure-1.11.jar
import clojure.java.api.Clojure;
import clojure.lang.IFn;
import java.util.function.LongSupplier;

public final class ClojureSales implements LongSupplier {
    private static final long SALES = 20_000;
    private static final String SCRIPT = """
            (defrecord Sale [region product units price])
            (defmulti discount :region)
            (defmethod discount :north [sale] (quot (:price sale) 10))
            (defmethod discount :default [sale] (if (> (:units sale) 5) 3 0))
            (defn sale [i]
              (->Sale (nth [:north :south :east :west] (mod i 4)) (str "p" (mod (* i 7) 211))
                      (inc (mod i 9)) (+ 100 (mod (* i 31) 900))))
            (defn revenue [{:keys [units price] :as sale}] (* units (- price (discount sale))))
            (fn [n]
              (let [sales (map sale (range n))
                    totals (reduce (fn [m s] (update-in m [(:region s) (:product s)] (fnil + 0) (revenue s))) {} sales)
                    best (for [[region products] (sort-by key totals)]
                           [region (take 5 (sort-by (juxt (comp - val) key) products))])
                    large (into (sorted-set) (comp (filter #(> (:units %) 6)) (map revenue)) sales)]
                (hash [(pr-str best) (count large) (frequencies (map :units sales))])))""";

    private final IFn summary = (IFn) Clojure.var("clojure.core", "load-string").invoke(SCRIPT);

    @Override
    public long getAsLong() {
        return ((Number) summary.invoke(SALES)).longValue();
    }
}
